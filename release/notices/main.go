// Command notices gathers the licences of all that a release binary holds. It
// copies every licence file whole and classifies none, and it fails on a part that has none.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// licences holds, for each part of the binary, its licence files by name.
type licences map[string]map[string]string

func (l licences) add(part, file string, content []byte) {
	if l[part] == nil {
		l[part] = map[string]string{}
	}
	l[part][file] = strings.TrimSpace(string(content))
}

var licenceName = regexp.MustCompile(`^(?i:licen[cs]e|copying|notice|patents)([-_][\w-]+)?(\.md|\.txt)?$`)

func main() {
	output := flag.String("o", "THIRD-PARTY-NOTICES.txt", "the `file` to write")
	archs := flag.String("archs", "amd64", "the Linux architectures, separated by spaces")
	tags := flag.String("tags", "", "the build's tags")
	flag.Parse()
	if err := write(*output, strings.Fields(*archs), *tags, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "notices:", err)
		os.Exit(1)
	}
}

func write(output string, archs []string, tags string, libcFiles []string) error {
	found := licences{}
	for _, file := range libcFiles {
		content, err := os.ReadFile(file)
		if err != nil {
			return fmt.Errorf("%w; set LIBC_LICENCES to the licence files of your C library", err)
		}
		found.add("The C library, linked statically", filepath.Base(file), content)
	}
	linked, err := linkedPackages(archs, tags)
	if err == nil {
		err = errors.Join(found.addModules(linked), found.addParsers(linked), os.MkdirAll(filepath.Dir(output), 0o755))
	}
	if err != nil {
		return err
	}
	return os.WriteFile(output, found.render(), 0o644)
}

func (l licences) render() []byte {
	var out bytes.Buffer
	parts := slices.Sorted(maps.Keys(l))
	fmt.Fprintf(&out, "The codeintel binary holds the software below, under the terms that follow.\n"+
		"To link it with another C library, build it from its source with `make dist`.\n\n  %s\n",
		strings.Join(parts, "\n  "))
	for _, part := range parts {
		for _, file := range slices.Sorted(maps.Keys(l[part])) {
			fmt.Fprintf(&out, "\n%s\n%s: %s\n\n%s\n", strings.Repeat("=", 78), part, file, l[part][file])
		}
	}
	return out.Bytes()
}

// run returns a command's output. Its complaints go to ours.
func run(command *exec.Cmd) ([]byte, error) {
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", command.Args[0], command.Args[1], err)
	}
	return output, nil
}

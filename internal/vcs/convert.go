package vcs

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/ianaindex"

	"codeintel/internal/lazy"
	"codeintel/internal/root"
)

// Git converts content between a blob and its file. We undo the conversions that are built in
// or have a fixed format. Any other filter is a program of the project's, which we never run.

const lfsHeader = "version https://git-lfs.github.com/spec/v1\n"

var expandedIdent = lazy.MustCompile(`\$Id: [0-9a-f]{40,64} \$`)

// checksOutAs reports whether git may write a blob as this content: with other line
// endings, with $Id$ expanded, or from large file storage.
func checksOutAs(id string, content []byte) bool {
	if matches(content, id) {
		return true
	}
	if expandedIdent.Match(content) && matches(expandedIdent.Compiled().ReplaceAllLiteral(content, []byte("$Id$")), id) {
		return true
	}
	pointer := fmt.Appendf(nil, "%soid sha256:%x\nsize %d\n", lfsHeader, sha256.Sum256(content), len(content))
	return isBlob(pointer, id)
}

// conversion is what a file's attributes ask for.
type conversion struct {
	filter   string // only one that is configured, since git skips any other
	encoding string
}

func (r *repository) conversion(ctx context.Context, path string) (conversion, error) {
	values := map[string]string{}
	err := r.attributes.ask(ctx, "./"+root.Root(r.Dir).Rel(path)+"\x00", func(reply *bufio.Reader) error {
		for range 2 {
			var fields [3]string // path, attribute, value
			for i := range fields {
				field, err := reply.ReadString(0)
				if err != nil {
					return fmt.Errorf("git gave no attributes for %s: %w", path, err)
				}
				fields[i] = strings.TrimSuffix(field, "\x00")
			}
			if !slices.Contains([]string{"unspecified", "unset", "set"}, fields[2]) {
				values[fields[1]] = fields[2]
			}
		}
		return nil
	})
	found := conversion{encoding: values["working-tree-encoding"]}
	if slices.Contains(r.filters("clean", "smudge", "process"), values["filter"]) {
		found.filter = values["filter"]
	}
	return found, err
}

// filters names those that have one of these commands. Large file storage is left out, as we know its format.
func (r *repository) filters(commands ...string) []string {
	var names []string
	for _, setting := range r.config() {
		for _, command := range commands {
			name, isFilter := setting.Subsection("filter", command)
			if isFilter && name != "lfs" && name != "" && setting.Value != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// smudger names the filter that makes a file out of its blob, or returns "".
func (r *repository) smudger(ctx context.Context, path string) (string, error) {
	smudgers := r.filters("smudge", "process")
	if len(smudgers) == 0 || r.workTree != r.Dir {
		return "", nil
	}
	found, err := r.conversion(ctx, path)
	if err != nil || !slices.Contains(smudgers, found.filter) {
		return "", err
	}
	return found.filter, nil
}

// decode gives a file's content in UTF-8, as git stores it. It reports false for an unknown encoding.
func (c conversion) decode(content []byte) ([]byte, bool) {
	name := strings.ToUpper(c.encoding)
	if strings.HasSuffix(name, "E-BOM") {
		name = "UTF-16" // git's own names for UTF-16 with a byte order mark
	}
	encoding, err := ianaindex.IANA.Encoding(name)
	if err != nil || encoding == nil {
		return nil, false
	}
	decoded, err := encoding.NewDecoder().Bytes(content)
	return decoded, err == nil
}

// withEndingsOf gives a blob the line endings of its file, where that has CRLF throughout.
func withEndingsOf(file, blob []byte) []byte {
	lines := bytes.Count(file, lf)
	if lines == 0 || bytes.Count(file, crlf) != lines || bytes.Contains(blob, crlf) {
		return blob
	}
	return bytes.ReplaceAll(blob, lf, crlf)
}

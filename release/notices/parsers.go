package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// This module copies tree-sitter and its grammars without their licence files.
const parserModule = "github.com/smacker/go-tree-sitter"

// parserSources names, for each folder of that module, the makers' own npm release nearest to the copy.
var parserSources = map[string]string{
	"":            "tree-sitter@0.21.1",
	"/bash":       "tree-sitter-bash@0.21.0",
	"/c":          "tree-sitter-c@0.21.4",
	"/cpp":        "tree-sitter-cpp@0.22.3",
	"/csharp":     "tree-sitter-c-sharp@0.21.3",
	"/golang":     "tree-sitter-go@0.21.2",
	"/java":       "tree-sitter-java@0.21.0",
	"/javascript": "tree-sitter-javascript@0.21.4",
	"/kotlin":     "tree-sitter-kotlin@0.3.8",
	"/php":        "tree-sitter-php@0.22.8",
	"/python":     "tree-sitter-python@0.23.2",
	"/ruby":       "tree-sitter-ruby@0.21.0",
	"/rust":       "tree-sitter-rust@0.21.0",
	"/swift":      "tree-sitter-swift@0.5.0",

	"/typescript/tsx":        "tree-sitter-typescript@0.21.2",
	"/typescript/typescript": "tree-sitter-typescript@0.21.2",
}

func (l licences) addParsers(linked []goPackage) error {
	var releases []string
	for _, p := range linked {
		folder, isParser := strings.CutPrefix(p.ImportPath, parserModule)
		switch release, known := parserSources[folder]; {
		case !isParser || slices.Contains(releases, release):
		case !known:
			return fmt.Errorf("the licence of %s is not known; add it to parserSources", p.ImportPath)
		default:
			releases = append(releases, release)
		}
	}
	dir, err := os.MkdirTemp("", "notices-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	arguments := append([]string{"pack", "--ignore-scripts", "--prefer-offline", "--loglevel=error"}, releases...)
	pack := exec.Command("npm", arguments...)
	pack.Dir = dir
	if _, err := run(pack); err != nil {
		return err
	}
	for _, release := range releases {
		name, version, _ := strings.Cut(release, "@")
		if err := l.addTarball(name, filepath.Join(dir, name+"-"+version+".tgz")); err != nil {
			return err
		}
		if l[name] == nil {
			return fmt.Errorf("%s has no licence file; name another release in parserSources", release)
		}
	}
	return nil
}

func (l licences) addTarball(part, file string) error {
	packed, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = packed.Close() }()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(unpacked); ; {
		member, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if licenceName.MatchString(path.Base(member.Name)) {
			content, err := io.ReadAll(archive)
			if err != nil {
				return err
			}
			l.add(part, strings.TrimPrefix(member.Name, "package/"), content)
		}
	}
}

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// goPackage is what `go list` says of a package. Those of Go itself have no module.
type goPackage struct {
	ImportPath, Dir, Root string
	Module                *struct {
		Path, Version, Dir string
		Main               bool
	}
}

func linkedPackages(archs []string, tags string) ([]goPackage, error) {
	var linked []goPackage
	for _, arch := range archs {
		const fields = "-json=ImportPath,Dir,Root,Module"
		list := exec.Command("go", "list", "-deps", "-tags="+tags, fields, "codeintel/cmd/codeintel")
		list.Env = append(os.Environ(), "CGO_ENABLED=1", "GOOS=linux", "GOARCH="+arch)
		output, err := run(list)
		if err != nil {
			return nil, err
		}
		for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
			var listed goPackage
			if err := decoder.Decode(&listed); err != nil {
				return nil, err
			}
			linked = append(linked, listed)
		}
	}
	return linked, nil
}

// addModules reads each folder from a linked package's up to its module's, since code copied into a module keeps
// its own terms.
func (l licences) addModules(linked []goPackage) error {
	for _, p := range linked {
		part, top := "Go and its standard library", p.Root
		if p.Module != nil {
			if p.Module.Main {
				continue
			}
			part, top = p.Module.Path+" "+p.Module.Version, p.Module.Dir
		}
		for dir := p.Dir; top != "" && strings.HasPrefix(dir, top); dir = filepath.Dir(dir) {
			if err := l.addFolder(part, top, dir); err != nil {
				return err
			}
		}
		if l[part] == nil {
			return fmt.Errorf("%s has no licence file in %s; find its terms, or stop linking it", part, top)
		}
	}
	return nil
}

func (l licences) addFolder(part, top, dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		l.add(part, strings.TrimPrefix(path, top+"/"), content)
	}
	return err
}

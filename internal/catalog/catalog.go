// Package catalog describes languages and pinned tools as embedded data. Code
// elsewhere tests a capability or a named quirk, never a server's name.
package catalog

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed languages/*.yaml
var languageFiles embed.FS

// Language is one file of languages/.
type Language struct {
	Name  string `yaml:"name"`
	Title string `yaml:"title"`
	// Extensions maps a dotted suffix to its LSP language id.
	Extensions map[string]string `yaml:"extensions"`
	// RootMarkers are the files whose nearest folder is a project's root.
	RootMarkers []string `yaml:"root_markers"`
	// ProjectFiles are other names that the servers read, as shell patterns.
	ProjectFiles []string `yaml:"project_files"`
	// Environment names the code that works out a project's interpreter and dependencies.
	Environment string    `yaml:"environment"`
	Servers     []Server  `yaml:"servers"`
	Adapters    []Adapter `yaml:"adapters"`
}

// Languages returns the catalogue, in file order. Callers must not change it.
var Languages = sync.OnceValue(func() []Language { return decodeAll[Language](languageFiles, "languages/*.yaml") })

// decodeAll panics on bad data: it is compiled in, and a test loads all of it.
func decodeAll[T any](files fs.FS, pattern string) []T {
	names, _ := fs.Glob(files, pattern)
	all := make([]T, len(names))
	for i, name := range names {
		content, _ := fs.ReadFile(files, name)
		decoder := yaml.NewDecoder(bytes.NewReader(content))
		decoder.KnownFields(true)
		if err := decoder.Decode(&all[i]); err != nil {
			panic(fmt.Sprintf("catalog: %s: %v", name, err))
		}
	}
	return all
}

// Named finds a language by its name.
func Named(name string) (Language, bool) {
	return first(func(l Language) bool { return l.Name == name })
}

// ForFile finds the language that claims a file's extension.
func ForFile(path string) (Language, bool) {
	return first(func(l Language) bool { return l.ID(path) != "" })
}

func first(matches func(Language) bool) (Language, bool) {
	if i := slices.IndexFunc(Languages(), matches); i >= 0 {
		return Languages()[i], true
	}
	return Language{}, false
}

// ID is the LSP language id of a file, or "" if it is not of this language.
func (l Language) ID(path string) string { return l.Extensions[strings.ToLower(filepath.Ext(path))] }

// Configures reports whether a file is one of the language's manifests or settings.
func (l Language) Configures(path string) bool {
	name := filepath.Base(path)
	return slices.Contains(l.RootMarkers, name) || slices.ContainsFunc(l.ProjectFiles, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}

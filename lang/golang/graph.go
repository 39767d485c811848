package golang

import (
	"strings"

	"golang.org/x/mod/modfile"

	"codeintel/index/graph"
)

// Graph gives Go's packages, modules and tests.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Default }

func (family) Traits() graph.Traits {
	return graph.Traits{
		FolderPackages: true,
		CapitalsExport: true,
		Structural:     true,
		Closed:         true,
		AllTestsNamed:  true,
		LoadHooks:      []string{"init", "TestMain"},
		Linked:         true,
		Spawners:       []string{"os/exec", "testscript", "icmd", "gexec", "StartProcess"},
	}
}

// IsCopy holds only for vendored packages: Go code is not bundled, and a folder of any other name is the project's.
func (g family) IsCopy(file string) bool {
	return g.Default.IsCopy(file) && strings.Contains(file, "vendor/")
}

// moduleSettings is what the graph reads in go.mod or go.work.
type moduleSettings struct {
	path string
	// replaced maps the path of a module to the folder that stands for it, relative to the manifest.
	replaced map[string]string
}

func moduleSettingsOf(manifest *graph.File) moduleSettings { return manifest.Settings.(moduleSettings) }

func (family) ReadManifest(grammar string, text []byte) (any, error) {
	settings := moduleSettings{path: modfile.ModulePath(text), replaced: map[string]string{}}
	replacements, err := readReplacements(grammar, text)
	for _, replacement := range replacements {
		if modfile.IsDirectoryPath(replacement.New.Path) {
			settings.replaced[replacement.Old.Path] = replacement.New.Path
		}
	}
	return settings, err
}

func readReplacements(name string, text []byte) ([]*modfile.Replace, error) {
	if name == "go.work" {
		work, err := modfile.ParseWork(name, text, nil)
		if err != nil {
			return nil, err
		}
		return work.Replace, nil
	}
	mod, err := modfile.Parse(name, text, nil)
	if err != nil {
		return nil, err
	}
	return mod.Replace, nil
}

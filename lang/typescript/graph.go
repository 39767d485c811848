package typescript

import (
	"strings"

	"codeintel/index/graph"
)

// Graph gives the modules, packages and test runners of TypeScript, JavaScript and the scripts of components.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Default }

func (family) Traits() graph.Traits {
	return graph.Traits{
		ModuleValues: true,
		Bundles:      true,
		Objects:      true,
		Reopens:      graph.InItsFile,
		Constructors: []string{"constructor"},
		Lookups:      []string{"eval", "glob", "readdirSync"},
		Spawners:     strings.Fields("child_process node:child_process execa cross-spawn tinyexec zx Worker"),
	}
}

func (family) Entries(r graph.Resolver, f *graph.File) []graph.Entry {
	settings, isPackage := f.Settings.(packageSettings)
	if !isPackage {
		return nil
	}
	entries := f.CommandEntries(settings.commands)
	if main := (importResolver{r}).firstScript(inPackage(f, ".")); main != "" {
		entries = append(entries, graph.Entry{Path: main, What: "package " + settings.name})
	}
	return entries
}

package typescript

import (
	"path"
	"slices"

	"codeintel/index/graph"
	"codeintel/internal/facts"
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

// IsTest holds for no function: a test is a call, which the queries find.
func (family) IsTest(graph.Node) bool { return false }

// testRunners are the commands of the packages that run tests, in order of preference.
var testRunners = []struct{ dependency, command string }{
	{"vitest", "npx vitest run"}, {"jest", "npx jest"}, {"mocha", "npx mocha"}, {"ava", "npx ava"},
}

func (family) Runner(r graph.Resolver, f *graph.File, _ func(string) bool) graph.Runner {
	for folder := range graph.Upward(f.Folder) {
		manifest := r.File(path.Join(folder, "package.json"))
		if manifest == nil {
			continue
		}
		for _, runner := range testRunners {
			if _, has := packageSettingsOf(manifest).dependencies[runner.dependency]; has {
				return graph.Runner{Folder: folder, Command: runner.command}
			}
		}
	}
	if slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return i.Module == "node:test" }) {
		return graph.Runner{Folder: ".", Command: "node --test"}
	}
	return graph.Runner{}
}

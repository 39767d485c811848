package rust

import (
	"cmp"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"codeintel/index/graph"
)

// Graph gives Rust's modules, crates and tests.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Default }

func (family) Traits() graph.Traits {
	return graph.Traits{
		ImportsByName: true, InlineModules: true, Linked: true, Spawners: []string{"Command", "cargo_bin"},
	}
}

// cargoSettings is what the graph reads in Cargo.toml.
type cargoSettings struct {
	name string
	// dependencies holds, by the name that it is given here, the package of each.
	dependencies map[string]string
	// inheritable does so for those that a workspace offers to its members.
	inheritable map[string]string
}

func cargoSettingsOf(manifest *graph.File) cargoSettings { return manifest.Settings.(cargoSettings) }

type dependencyTables struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

func (family) ReadManifest(_ string, text []byte) (any, error) {
	var manifest struct {
		dependencyTables
		Package   struct{ Name string }
		Target    map[string]dependencyTables
		Workspace dependencyTables
	}
	err := toml.Unmarshal(text, &manifest)
	settings := cargoSettings{manifest.Package.Name, map[string]string{}, map[string]string{}}
	manifest.addTo(settings.dependencies)
	for _, tables := range manifest.Target {
		tables.addTo(settings.dependencies)
	}
	manifest.Workspace.addTo(settings.inheritable)
	return settings, err
}

func (t dependencyTables) addTo(packages map[string]string) {
	for _, table := range []map[string]any{t.Dependencies, t.Dev, t.Build} {
		for name, dependency := range table {
			details, _ := dependency.(map[string]any)
			renamed, _ := details["package"].(string)
			packages[name] = cmp.Or(renamed, packages[name], name)
		}
	}
}

func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	return graph.NearestRunner(f, exists, graph.Marker{File: "Cargo.toml", Command: "cargo test"})
}

// Arguments adds a library's examples, which stand in comments where the graph sees nothing.
func (family) Arguments(r graph.Resolver, runner graph.Runner, selected []graph.Selection) [][]string {
	if slices.ContainsFunc(selected, func(s graph.Selection) bool { return len(s.Tests) == 0 }) {
		return [][]string{nil} // macros make its tests
	}
	names := graph.SpellTests(selected, func(test graph.Node) []string { return []string{test.Def().Name} })
	commands := [][]string{append([]string{"--"}, names...)}
	if r.File(path.Join(runner.Folder, "src/lib.rs")) != nil {
		commands = append(commands, []string{"--doc"})
	}
	return commands
}

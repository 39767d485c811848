package golang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/lazy"
)

var testFunctionName = lazy.MustCompile(`^(Test|Fuzz|Example)($|[^a-z])`)

func (family) HoldsTests(file string) bool { return strings.HasSuffix(file, "_test.go") }

func (g family) IsTestFile(file string) bool { return g.HoldsTests(file) }

func (family) IsTest(n graph.Node) bool {
	d := n.Def()
	return d.Owner == "" && d.Name != "TestMain" && testFunctionName.MatchString(d.Name)
}

func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	const command = "go test"
	runner := graph.NearestRunner(f, exists, graph.Marker{File: "go.mod", Command: command})
	return graph.Runner{Folder: cmp.Or(runner.Folder, "."), Command: command, All: "./..."}
}

// Arguments gives one command to each package of which some tests are named, and one to all that are run whole.
func (family) Arguments(r graph.Resolver, runner graph.Runner, selected []graph.Selection) (commands [][]string) {
	byPackage := map[string][]string{}
	for _, s := range selected {
		target := strings.TrimSuffix("./"+path.Dir(s.Path), "/.")
		names := byPackage[target]
		for _, test := range s.Tests {
			names = append(names, test.Def().Name)
		}
		byPackage[target] = names
	}
	var whole []string
	for target, names := range byPackage {
		total := 0
		for _, f := range r.In(path.Join(runner.Folder, target)) {
			total += len(f.Tests())
		}
		if len(names) > 4*graph.MaxNamed || len(names) >= total || len(names) == 0 {
			whole = append(whole, target)
			continue
		}
		commands = append(commands, []string{target, "-run", "^(" + strings.Join(names, "|") + ")$"})
	}
	if len(whole) > 0 {
		slices.Sort(whole)
		commands = append(commands, whole)
	}
	return commands
}

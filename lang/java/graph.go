package java

import (
	"strings"

	"codeintel/index/graph"
)

// Graph gives the packages and test runners of Java and Kotlin.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Namespaces }

func (family) Traits() graph.Traits {
	return graph.Traits{ImportsByName: true, Overloads: true, Constructors: []string{"constructor"}}
}

// HoldsTests adds the integration tests that Maven's Failsafe runs.
func (j family) HoldsTests(file string) bool {
	return strings.HasSuffix(file, "IT.java") || j.Default.HoldsTests(file)
}

func (j family) IsTestFile(file string) bool { return j.HoldsTests(file) || j.Default.IsTestFile(file) }

const (
	mavenTestCommand  = "mvn test"
	gradleTestCommand = "gradle test"
)

func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	return graph.NearestRunner(f, exists,
		graph.Marker{File: "pom.xml", Command: mavenTestCommand},
		graph.Marker{File: "build.gradle", Command: gradleTestCommand},
		graph.Marker{File: "build.gradle.kts", Command: gradleTestCommand},
	)
}

func (family) Arguments(_ graph.Resolver, runner graph.Runner, selected []graph.Selection) [][]string {
	if runner.Command == gradleTestCommand {
		return [][]string{graph.SpellTests(selected, func(test graph.Node) []string {
			return []string{"--tests", "*" + strings.ReplaceAll(test.NamePath(), "/", ".")}
		})}
	}
	names := graph.SpellTests(selected, func(test graph.Node) []string {
		return []string{test.Parent().Def().Name + "#" + test.Def().Name}
	})
	return [][]string{{"-Dtest=" + strings.Join(names, ",")}}
}

package java

import (
	"slices"
	"strings"

	"codeintel/index/graph"
)

// Graph gives the packages and test runners of Java and Kotlin.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Namespaces }

func (family) Traits() graph.Traits {
	return graph.Traits{
		ImportsByName: true, Overloads: true, Constructors: []string{"constructor"},
		Spawners: []string{"ProcessBuilder", "getRuntime"},
	}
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

// Runner starts Maven at the top, since a module alone would take its siblings from the last install.
func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	runner := graph.NearestRunner(f, exists,
		graph.Marker{File: "pom.xml", Command: mavenTestCommand},
		graph.Marker{File: "build.gradle", Command: gradleTestCommand},
		graph.Marker{File: "build.gradle.kts", Command: gradleTestCommand},
	)
	if runner.Command == mavenTestCommand {
		runner.Folder = graph.OutermostFolder(runner.Folder, "pom.xml", exists)
	}
	return runner
}

// Arguments names whole classes: one may inherit its tests, and an abstract one runs none.
func (family) Arguments(_ graph.Resolver, runner graph.Runner, selected []graph.Selection) [][]string {
	var classes, filters []string
	inModules := false
	for _, s := range selected {
		inModules = inModules || strings.Contains(s.Path, "/src/")
		for _, class := range graph.Filter(s.File.Node().Children(), isType) {
			name := class.Def().Name
			classes, filters = append(classes, name), append(filters, "--tests", "*"+name+"*")
			if slices.ContainsFunc(class.Children(), isType) {
				classes = append(classes, name+"$*")
			}
		}
	}
	if runner.Command == gradleTestCommand || classes == nil {
		return [][]string{filters}
	}
	arguments := []string{"-Dtest=" + strings.Join(classes, ",")}
	if inModules {
		arguments = append(arguments, "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
	}
	return [][]string{arguments}
}

func isType(n graph.Node) bool { return n.Kind().IsType() }

package graph_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"codeintel/index/graph"
	"codeintel/internal/catalog"
	"codeintel/lang"
)

func TestAGrammarAndQueriesAloneGiveAGraph(t *testing.T) {
	g := graph.New(func(string) graph.Family { return graph.Default{} })
	fixture(t, "others").readWith(t, g, func(v *graph.View) {
		expect(t, "through an include", incoming(v, "say"), "(top level) calls")
		got := allDependants(v, "java/b/Pen.java", []string{"dip"})
		expect(t, "dependants", got, "java/b/Square.java", "java/b/Use.kt")
	})
}

func TestEachRunnerGetsItsOwnSpellingOfATest(t *testing.T) {
	for _, c := range []struct{ marker, path, source, want string }{
		{"manage.py", "a/tests.py", "class A:\n def test_a(self): ...", "python manage.py test a.tests"},
		{"manage.py", "tests.py", "class ATest:\n def test_a(self): ...", "python manage.py test tests.ATest.test_a"},
		{"pom.xml", "AIT.java", "class AIT { void test_a() {} }", "mvn test -Dtest=AIT"},
		{"build.gradle", "A.kt", "class A {\n@Test fun test_a() {}\n}", "gradle test --tests '*A*'"},
		{"", "A.cs", "class A { [Fact] void test_a() {} }", "dotnet test --filter 'FullyQualifiedName~A.test_a'"},
		{"Package.swift", "ATests.swift", "class ATests {\nfunc test_a() {}\n}", "swift test --filter ATests/test_a"},
		{"bin/rails", "a_test.rb", "def test_a\nend", "bin/rails test a_test.rb"},
		{"composer.json", "ATest.php", "<?php class ATest { function test_a() {} }", "vendor/bin/phpunit ATest.php"},
	} {
		projectOf("-- "+c.path+" --\n"+c.source+"\n").read(t, func(v *graph.View) {
			tests := graph.Filter(v.Find("test_a", ""), graph.Node.IsTest)
			commands, _ := v.Commands(choiceOf(tests), func(path string) bool { return path == c.marker })
			expect(t, c.path, []string{fmt.Sprint(commands)}, "["+c.want+"]")
		})
	}
}

func TestIsTestFile(t *testing.T) {
	tests := strings.Fields("a_test.go conftest.py a/tests.py tests/a.json a.spec.ts __tests__/a.js AIT.java a_test.r")
	others := strings.Fields("tests/a.go test_a.go contest.py latest.ts a.lua")
	expect(t, "test files", graph.Filter(append(others, tests...), lang.IsTestFile), tests...)
}

// No text makes the reader of a manifest panic, and one says the same with CRLF.
func FuzzManifests(f *testing.F) {
	f.Add("module \"a/b\"\nreplace (\n\tc v1 => ../c\n)\nreplace d => ./d")
	f.Add(`{"name":"a","bin":"b.js","exports":{".":{"import":["./a.js"]}},"devDependencies":{"jest":"1"}}`)
	f.Add("{\"extends\":[\"./a\"], // why\n\"compilerOptions\":{\"paths\":{\"@/*\":[\"src/*\"]},}}")
	f.Add("[project]\nname = 'a'\nscripts = {a = 'a:main'}\n[package]\nname = 'b'")
	f.Fuzz(func(t *testing.T, content string) {
		for _, grammar := range graph.Filter(catalog.Grammars(), catalog.Grammar.IsManifest) {
			family := lang.GraphFamily(grammar.Family)
			unix, _ := family.ReadManifest(grammar.Name, []byte(content))
			// A string of several lines keeps its line breaks, and NaN equals nothing.
			if containsAny(content, "\r", `"""`, `'''`, "nan") {
				continue
			}
			windows, _ := family.ReadManifest(grammar.Name, []byte(strings.ReplaceAll(content, "\n", "\r\n")))
			if !reflect.DeepEqual(windows, unix) {
				t.Fatalf("%s: %+v, but from Windows %+v", grammar.Name, unix, windows)
			}
		}
	})
}

func containsAny(text string, parts ...string) bool {
	return len(graph.Filter(parts, func(part string) bool { return strings.Contains(text, part) })) > 0
}

func choiceOf(tests []graph.Node) (choice graph.Choice) {
	for _, test := range tests {
		choice.Tests = append(choice.Tests, graph.Reached{Edge: graph.Edge{From: test}})
	}
	return choice
}

package graph

import (
	"path"
	"regexp"
	"strings"

	"codeintel/internal/facts"
)

var testFileName = regexp.MustCompile(`^test_|^tests?\.py$|[._-](test|spec|tests|unittest)\.\w+$|Tests?\.\w+$|IT\.java$`)

var testFolders = wordSet("test tests __tests__ spec Tests")

// holdsTests reports whether a runner would collect tests from the file.
func holdsTests(file string) bool {
	return testFileName.MatchString(path.Base(file)) || strings.Contains("/"+file, "/__tests__/")
}

// isTestFile reports whether a file holds tests or is there to serve them.
func isTestFile(file string) bool {
	if strings.HasSuffix(file, ".go") {
		return strings.HasSuffix(file, "_test.go")
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if testFolders[folder] {
			return true
		}
	}
	return holdsTests(file) || path.Base(file) == "conftest.py"
}

var goTestName = regexp.MustCompile(`^(Test|Fuzz|Example)($|[^a-z])`)

// InTestFile reports whether n's file holds tests or is there to serve them.
func (n Node) InTestFile() bool { return n.file.forTests }

// IsTest reports whether n is a test, or a group of them, that a runner can select.
func (n Node) IsTest() bool {
	d := n.Def()
	switch {
	case d.Kind == facts.Test || n.is(facts.Tested):
		return true
	case !d.Kind.IsCallable() || n.is(facts.Local) || !n.file.forTests:
		return false
	case n.file.family == golang:
		return d.Owner == "" && d.Name != "TestMain" && goTestName.MatchString(d.Name)
	}
	return n.file.family != ecmascript && strings.HasPrefix(d.Name, "test") && holdsTests(n.Path()) && !n.Parent().is(facts.Local)
}

func (v *View) hasTests(f *file) bool {
	for i := range f.Defs {
		if (Node{f, facts.DefID(i)}).IsTest() {
			return true
		}
	}
	return f.family != golang && f.family != python && holdsTests(f.path)
}

// isHook reports whether a runner calls a function of this name around the tests.
func isHook(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(name), "async")
	return strings.HasPrefix(name, "setup") || strings.HasPrefix(name, "teardown") || strings.HasPrefix(name, "before") || name == "pytestmark"
}

package graph

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// Command runs some tests, in a folder relative to the root.
type Command struct {
	Folder string   `json:"folder"`
	Argv   []string `json:"argv"`
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// String is the command for a POSIX shell that stands in the root.
func (c Command) String() string {
	words := make([]string, len(c.Argv))
	for i, word := range c.Argv {
		words[i] = quote(word)
	}
	if c.Folder == "." {
		return strings.Join(words, " ")
	}
	return "(cd " + quote("./"+c.Folder) + " && " + strings.Join(words, " ") + ")"
}

// maxNamed is how many tests of one file are named before all of it is run.
const maxNamed = 8

// Commands says how to run the tests, guessing the runner from the project's
// files; exists tells whether a root-relative path does. Tests for which no
// runner is known come back in rest.
func (v *View) Commands(tests []Node, exists func(path string) bool) (commands []Command, rest []Node) {
	byFile := map[*file][]Node{}
	for _, n := range tests {
		byFile[n.file] = append(byFile[n.file], n)
	}
	type group struct{ folder, runner, target string }
	selected := map[group][]string{}
	for _, f := range slices.SortedFunc(maps.Keys(byFile), compareFiles) {
		r := v.runnerOf(f, exists)
		if r.program == "" {
			rest = append(rest, byFile[f]...)
			continue
		}
		nodes, relative := slices.SortedFunc(slices.Values(byFile[f]), Node.Compare), f.path
		if r.folder != "." {
			relative = f.path[len(r.folder)+1:]
		}
		if strings.HasPrefix(relative, "-") || strings.HasPrefix(relative, "@") {
			relative = "./" + relative
		}
		key := group{r.folder, r.program, ""}
		if f.family == golang {
			key.target = "./" + path.Dir(relative)
		}
		selected[key] = append(selected[key], selectors(r.program, relative, nodes)...)
	}
	packages := map[string][]string{} // those of each Go module that are run whole
	for key, names := range selected {
		argv := strings.Fields(key.runner)
		switch key.runner {
		case goTest:
			target := strings.TrimSuffix(key.target, "/.")
			if len(names) > 4*maxNamed || len(names) >= v.goTestsIn(path.Join(key.folder, target)) {
				packages[key.folder] = append(packages[key.folder], target)
				continue
			}
			argv = append(argv, target, "-run", "^("+strings.Join(names, "|")+")$")
		case maven:
			argv = append(argv, "-Dtest="+strings.Join(names, ","))
		case dotnetTest:
			argv = append(argv, "--filter", "FullyQualifiedName~"+strings.Join(names, "|FullyQualifiedName~"))
		default:
			argv = append(argv, names...)
		}
		commands = append(commands, Command{key.folder, argv})
	}
	for folder, targets := range packages {
		slices.Sort(targets)
		commands = append(commands, Command{folder, append(strings.Fields(goTest), targets...)})
	}
	slices.SortFunc(commands, func(a, b Command) int { return strings.Compare(a.String(), b.String()) })
	return commands, rest
}

func (v *View) goTestsIn(folder string) (count int) {
	for _, f := range v.folders[folder] {
		if f.family == golang {
			count += len(filter(Node{f, facts.TopLevel}.Children(), Node.IsTest))
		}
	}
	return count
}

const (
	pytest     = "python -m pytest"
	django     = "python manage.py test"
	goTest     = "go test"
	cargo      = "cargo test --"
	maven      = "mvn test"
	gradle     = "gradle test"
	dotnetTest = "dotnet test"
	swiftTest  = "swift test"
)

type runner struct{ folder, program string }

// markers lists, by family, the files that show a runner and its folder. Nearer
// folders win, and then earlier entries.
var markers = map[*family][][2]string{
	python: {{"pytest.ini", pytest}, {"conftest.py", ""}, {"manage.py", django}, {"pyproject.toml", pytest}, {"setup.py", pytest}},
	golang: {{"go.mod", goTest}},
	rust:   {{"Cargo.toml", cargo}},
	jvm:    {{"pom.xml", maven}, {"build.gradle", gradle}, {"build.gradle.kts", gradle}},
	ruby:   {{".rspec", "bundle exec rspec"}, {"bin/rails", "bin/rails test"}},
	php:    {{"composer.json", "vendor/bin/phpunit"}},
	swift:  {{"Package.swift", swiftTest}},
}

func (v *View) runnerOf(f *file, exists func(string) bool) runner {
	usesPytest := slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return i.Module == "pytest" })
	for folder := range upward(f.folder) {
		if p := v.files[path.Join(folder, "package.json")]; p != nil && f.family == ecmascript && p.setting(facts.Runner) != "" {
			return runner{folder, p.setting(facts.Runner)}
		}
		for _, marker := range markers[f.family] {
			switch {
			case !exists(path.Join(folder, marker[0])):
			case marker[1] == "":
				usesPytest = true
			case marker[1] == django && usesPytest:
				return runner{folder, pytest}
			default:
				return runner{folder, marker[1]}
			}
		}
	}
	if slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return i.Module == "node:test" }) {
		return runner{".", "node --test"}
	}
	return runner{".", map[*family]string{python: pytest, golang: goTest, dotnet: dotnetTest}[f.family]}
}

// selectors names tests of one file, sorted, in the way that their runner takes them.
func selectors(program, relative string, tests []Node) (names []string) {
	f := tests[0].file
	whole := tests[0].IsFile() || len(tests) > maxNamed
	if tests[0].IsFile() {
		tests = nil
		for i := range f.Defs {
			if n := (Node{f, facts.DefID(i)}); n.IsTest() {
				tests = append(tests, n)
			}
		}
	}
	module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(relative, "./"), ".py"), "/", ".")
	// A test in a base class runs under the names of its subclasses.
	inherited := slices.ContainsFunc(tests, func(n Node) bool { return !n.Parent().IsFile() && !strings.Contains(n.Parent().Def().Name, "Test") })
	switch {
	case program == django && (whole || inherited):
		return []string{module}
	case program == pytest && (whole || inherited), f.family == ecmascript, f.family == ruby, f.family == php:
		return []string{relative}
	}
	for _, n := range tests {
		spelled := func(separator string) string { return strings.ReplaceAll(n.NamePath(), "/", separator) }
		switch program {
		case pytest:
			names = append(names, relative+"::"+spelled("::"))
		case django:
			names = append(names, module+"."+spelled("."))
		case maven:
			names = append(names, n.Parent().Def().Name+"#"+n.Def().Name)
		case gradle:
			names = append(names, "--tests", "*"+spelled("."))
		case swiftTest:
			names = append(names, "--filter", spelled("/"))
		case dotnetTest:
			names = append(names, spelled("."))
		default:
			names = append(names, n.Def().Name)
		}
	}
	return names
}

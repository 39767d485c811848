package graph

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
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

// Runner is a program that runs tests, and the root-relative folder in which to start it.
type Runner struct{ Folder, Command string }

// Marker is a file that shows a runner, by lying in the runner's folder.
type Marker struct{ File, Command string }

// Selection is the tests to run of one file.
type Selection struct {
	File *File
	// Path is relative to the runner's folder, and cannot be taken for an option.
	Path  string
	Tests []Node
	// Whole is set if all of the file is wanted, or too many of its tests to name.
	Whole bool
}

// MaxNamed is how many tests of one file are named before all of it is run.
const MaxNamed = 8

// Commands says how to run the tests, guessing the runner from the project's files; exists tells whether a
// root-relative path does. Tests for which no runner is known come back in rest.
func (v *View) Commands(tests []Node, exists func(path string) bool) (commands []Command, rest []Node) {
	byFile := map[*File][]Node{}
	for _, n := range tests {
		byFile[n.file] = append(byFile[n.file], n)
	}
	type group struct {
		family *family
		Runner
	}
	groups := map[group][]Selection{}
	for _, f := range slices.SortedFunc(maps.Keys(byFile), compareFiles) {
		runner := f.family.rules.Runner(v.resolver(f), f, exists)
		if runner.Command == "" {
			rest = append(rest, byFile[f]...)
			continue
		}
		key := group{f.family, runner}
		groups[key] = append(groups[key], selectionOf(f, runner, byFile[f]))
	}
	for g, selected := range groups {
		for _, arguments := range g.family.rules.Arguments(Resolver{v, g.family}, g.Runner, selected) {
			commands = append(commands, Command{g.Folder, append(strings.Fields(g.Command), arguments...)})
		}
	}
	slices.SortFunc(commands, func(a, b Command) int { return strings.Compare(a.String(), b.String()) })
	return commands, rest
}

func selectionOf(f *File, runner Runner, tests []Node) Selection {
	s := Selection{File: f, Path: f.Path, Tests: slices.SortedFunc(slices.Values(tests), Node.Compare)}
	if runner.Folder != "." {
		s.Path = f.Path[len(runner.Folder)+1:]
	}
	if strings.HasPrefix(s.Path, "-") || strings.HasPrefix(s.Path, "@") {
		s.Path = "./" + s.Path
	}
	s.Whole = s.Tests[0].IsFile() || len(s.Tests) > MaxNamed
	if s.Tests[0].IsFile() {
		s.Tests = f.Tests()
	}
	return s
}

// Runner knows of none.
func (Default) Runner(Resolver, *File, func(string) bool) Runner { return Runner{} }

// Arguments selects whole files, by their paths.
func (Default) Arguments(_ Resolver, _ Runner, selected []Selection) [][]string {
	var paths []string
	for _, s := range selected {
		paths = append(paths, s.Path)
	}
	return [][]string{paths}
}

// NearestRunner finds the first of the markers in f's folder, or else in the nearest folder above it that has one.
func NearestRunner(f *File, exists func(path string) bool, markers ...Marker) Runner {
	for folder := range Upward(f.Folder) {
		for _, marker := range markers {
			if exists(path.Join(folder, marker.File)) {
				return Runner{folder, marker.Command}
			}
		}
	}
	return Runner{}
}

// SpellTests joins what spell makes of each selected test.
func SpellTests(selected []Selection, spell func(test Node) []string) (words []string) {
	for _, s := range selected {
		for _, test := range s.Tests {
			words = append(words, spell(test)...)
		}
	}
	return words
}

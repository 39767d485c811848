package graph

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

// Command runs some tests, in a folder relative to the root.
type Command struct {
	Folder string   `json:"folder"`
	Argv   []string `json:"argv"`
	// Build is a line for the shell that must run first.
	Build string `json:"build,omitempty"`
	// Targets counts the words at the end of Argv that select tests.
	Targets int `json:"-"`
	// Files hold its tests, likeliest to fail first. They are relative to the root.
	Files []string `json:"-"`
}

var plainWord = lazy.MustCompile(`^[\w@%+=:,./-]+$`)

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
	var steps []string
	if c.Folder != "." {
		steps = append(steps, "cd "+quote("./"+c.Folder))
	}
	if c.Build != "" {
		steps = append(steps, c.Build)
	}
	if steps == nil {
		return strings.Join(words, " ")
	}
	return "(" + strings.Join(append(steps, strings.Join(words, " ")), " && ") + ")"
}

// Runner is a program that runs tests, and the root-relative folder in which to start it.
type Runner struct {
	Folder, Command string
	// Build is a line for the shell that must run first.
	Build string
	// All is the arguments that select every test. A Listed runner has none such, and must be given its files.
	All    string
	Listed bool
}

// suite is all the tests that one runner runs.
type suite struct {
	family *family
	Runner
}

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

// Commands says how to run the tests, likeliest first, guessing the runner from the project's files; exists
// tells whether a root-relative path does. The files for whose tests no runner is known come back in rest.
func (v *View) Commands(choice Choice, exists func(path string) bool) (commands []Command, rest []string) {
	byFile := map[*File][]Node{}
	rank := map[string]int{}
	for i, r := range choice.Tests {
		if byFile[r.From.file] == nil {
			rank[r.From.Path()] = i - len(choice.Tests) // before 0, which is no file's
		}
		byFile[r.From.file] = append(byFile[r.From.file], r.From)
	}
	groups := map[suite][]Selection{}
	for s := range choice.suites {
		groups[s] = nil
	}
	for _, f := range slices.SortedFunc(maps.Keys(byFile), compareFiles) {
		s := v.suiteOf(f, exists)
		if s.Command == "" {
			rest = append(rest, f.Path)
			continue
		}
		groups[s] = append(groups[s], selectionOf(f, s.Runner, byFile[f]))
	}
	for s, selected := range groups {
		var files []string
		for _, one := range selected {
			files = append(files, one.File.Path)
		}
		slices.SortFunc(files, func(a, b string) int { return rank[a] - rank[b] })
		each := [][]string{strings.Fields(s.All)}
		if !choice.suites[s] || s.Listed {
			each = s.family.rules.Arguments(Resolver{v, s.family}, s.Runner, selected)
		}
		for _, arguments := range each {
			commands = append(commands, Command{
				Folder: s.Folder, Argv: append(strings.Fields(s.Command), arguments...), Build: s.Build,
				Targets: len(arguments), Files: files,
			})
		}
	}
	first := func(c Command) int { return rank[append(slices.Clip(c.Files), "")[0]] }
	slices.SortFunc(commands, func(a, b Command) int {
		return cmp.Or(first(a)-first(b), strings.Compare(a.String(), b.String()))
	})
	return commands, rest
}

func (v *View) suiteOf(f *File, exists func(path string) bool) suite {
	return suite{f.family, f.family.rules.Runner(v.resolver(f), f, exists)}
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
				return Runner{Folder: folder, Command: marker.Command}
			}
		}
	}
	return Runner{}
}

// OutermostFolder is the last folder at or above one that holds a file, or "" if none does.
func OutermostFolder(folder, file string, exists func(path string) bool) (outermost string) {
	for at := range Upward(folder) {
		if exists(path.Join(at, file)) {
			outermost = at
		}
	}
	return outermost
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

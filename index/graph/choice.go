package graph

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/facts"
)

// Choice is the tests to run after some changes.
type Choice struct {
	// Tests are in order, likeliest to fail first. A file's node stands for all the tests in it.
	Tests []Reached
	// Widened says why tests are among them to which no edge leads.
	Widened []string
	// Uncalled are the reached functions of which no caller is known. A string or a template may name one.
	Uncalled []Node
	// Untested lists the changed files for which no test was found at all.
	Untested []string

	suites map[suite]bool // that are to run whole
}

// chooser makes one Choice.
type chooser struct {
	*View
	Choice
	exists func(path string) bool

	reasons   []string // for each of Tests, until putFirst
	whole     map[*File]bool
	asked     map[[2]string]bool // each question with its path, so that none is answered twice
	lookedUp  map[*File]bool
	spawned   map[*family]bool
	handlers  map[Node]bool
	testFiles map[*File]suite
}

func (v *View) newChooser(exists func(string) bool) *chooser {
	return &chooser{
		View: v, Choice: Choice{suites: map[suite]bool{}}, exists: exists,
		whole: map[*File]bool{}, asked: map[[2]string]bool{}, lookedUp: map[*File]bool{},
		spawned: map[*family]bool{},
	}
}

func (c *chooser) first(question, path string) bool {
	key := [2]string{question, path}
	first := !c.asked[key]
	c.asked[key] = true
	return first
}

// tests gives the suite of each file that has tests.
func (c *chooser) tests() map[*File]suite {
	if c.testFiles == nil {
		c.testFiles = map[*File]suite{}
		for _, f := range c.sortedFiles() {
			if !f.IsManifest && !f.copied && !inFolderNamed(f.Path, sampleFolders) && f.hasTests() {
				c.testFiles[f] = c.suiteOf(f, c.exists)
			}
		}
	}
	return c.testFiles
}

func (c *chooser) testsWhere(keep func(*File, suite) bool) []*File {
	all := c.tests()
	return Filter(slices.SortedFunc(maps.Keys(all), compareFiles), func(f *File) bool { return keep(f, all[f]) })
}

// farthest is the distance of a test that nothing connects with a change.
const farthest = math.MaxInt32

// addWhole takes all the tests of some files.
func (c *chooser) addWhole(why string, distance int, files ...*File) {
	for _, f := range files {
		if !c.whole[f] {
			c.whole[f] = true
			c.Tests = append(c.Tests, Reached{Edge: Edge{From: f.Node()}, Distance: distance})
			c.reasons = append(c.reasons, why)
		}
	}
}

// putFirst adds the tests to which edges lead, and explains the others.
func (c *chooser) putFirst(direct []Reached) {
	taken := map[*File]bool{}
	for _, r := range direct {
		// Where not all tests have names, a runner takes their whole file.
		taken[r.From.file] = taken[r.From.file] || r.From.IsFile() || !r.From.file.family.AllTestsNamed
	}
	for i, why := range c.reasons {
		if !taken[c.Tests[i].From.file] {
			c.explain(why)
		}
	}
	c.Tests = append(direct, c.Tests...)
}

func (c *chooser) explain(why string) {
	if !slices.Contains(c.Widened, why) {
		c.Widened = append(c.Widened, why)
	}
}

// addLoaders takes every test that may load a file: by importing it, through the runner's set-up,
// in a program that it starts, or through a file that is loaded by name. names are as for Dependants.
func (c *chooser) addLoaders(file string, names []string, why string) {
	if !c.first("loaders", file) {
		return
	}
	loaders := c.Dependants([]string{file}, names)
	switch {
	case c.files[file] != nil:
		loaders = append(loaders, Dependant{Path: file})
	case len(loaders) == 0 && !inFolderNamed(file, asideFolders) && !c.familyOf(file).rules.HoldsTests(file):
		c.addSuite(file, why)
	}
	if own := c.familyOf(file); own.ModuleValues && !own.rules.IsTestFile(file) {
		c.addSpawners(own, why) // nothing marks a script as a program
	}
	for _, loader := range loaders {
		f := c.files[loader.Path]
		_, hasTests := c.tests()[f]
		switch {
		case hasTests:
			c.addWhole(why, maxFollowedForTests+loader.Distance, f)
		case f.IsManifest:
		case f.ForTests:
			c.addServed(f, why)
		case f.HasHint(facts.Entry), len(f.family.rules.Entries(c.resolver(f), f)) > 0:
			c.addSpawners(f.family, why)
		case !f.family.Linked && !inFolderNamed(f.Path, asideFolders) && c.isOrphan(f):
			c.addSuite(f.Path, why)
		}
	}
}

var (
	// asideFolders hold code that is run by hand. A test that starts it is still found.
	asideFolders = WordSet("example examples doc docs bench benchmark benchmarks demo demos scripts")
	// sampleFolders hold the inputs of tests, which may look like tests.
	sampleFolders = WordSet("testdata __fixtures__")
)

// isOrphan reports whether no file is known to use f, so that whatever loads it does so by name.
func (c *chooser) isOrphan(f *File) bool {
	s := &search{View: c.View, seen: map[rememberedKey]bool{}}
	users := s.usersOf(f, false)
	return !slices.ContainsFunc(users.Sure, func(user *File) bool { return user != f })
}

// addServed takes the tests for which a runner may load a file of set-up.
func (c *chooser) addServed(helper *File, why string) {
	if !c.isOrphan(helper) && !slices.Contains(helper.family.SetUpFiles, path.Base(helper.Path)) {
		return
	}
	below := c.testsWhere(func(f *File, _ suite) bool { return Within(f.Path, helper.Folder) })
	if len(below) == 0 || len(helper.family.SetUpFiles) == 0 {
		c.addSuite(helper.Path, why)
	}
	c.addWhole(why, farthest, below...)
}

// addSpawners takes the tests that may start one of a family's programs.
func (c *chooser) addSpawners(of *family, why string) {
	if c.spawned[of] {
		return
	}
	c.spawned[of] = true
	for _, f := range c.sortedFiles() {
		_, hasTests := c.tests()[f]
		switch {
		case !hasTests && !f.ForTests, !c.spawns(f, of):
		case hasTests:
			c.addWhole(why, farthest, f)
		default:
			c.addLoaders(f.Path, []string{}, why)
		}
	}
}

func (c *chooser) spawns(f *File, of *family) bool {
	return f.family == of && of.Spawners == nil || slices.ContainsFunc(f.family.Spawners, func(name string) bool {
		imports := func(i facts.Import) bool { return i.Module == name || path.Base(i.Module) == name }
		return slices.ContainsFunc(f.Imports, imports) || c.resolver(f).Mentions(f, name)
	})
}

// familyOf is nil for a file that has no grammar.
func (c *chooser) familyOf(file string) *family {
	if grammar, parsed := catalog.GrammarFor(file); parsed {
		return c.familyNamed(grammar.Family)
	}
	return nil
}

// addSuite takes all the tests of the project that a file lies in, and those that import any of that project.
func (c *chooser) addSuite(file, why string) {
	own := c.familyOf(file)
	if !c.first("suite", file) {
		return
	}
	around := func(s suite) bool { return Within(file, cmp.Or(s.Folder, ".")) }
	var files []*File
	for _, keep := range []func(*File, suite) bool{
		func(f *File, s suite) bool { return f.family == own && around(s) },
		func(f *File, _ suite) bool { return f.family == own },
		func(_ *File, s suite) bool { return around(s) },
		func(*File, suite) bool { return true },
	} {
		if len(files) == 0 {
			files = c.testsWhere(keep)
		}
	}
	c.addWhole(why, farthest, files...)
	for _, f := range files {
		if s := c.tests()[f]; s.Command != "" && !c.suites[s] {
			c.suites[s] = true
			c.explain(why)
			c.addImporters(s, why)
		}
	}
}

// addImporters takes the tests of other projects that import the one of a suite.
func (c *chooser) addImporters(s suite, why string) {
	if len(c.whole) == len(c.tests()) {
		return
	}
	var sources []string
	for _, f := range (Resolver{c.View, s.family}).Under(s.Folder) {
		if !f.ForTests && c.suiteOf(f, c.exists).Folder == s.Folder {
			sources = append(sources, f.Path)
		}
	}
	for _, d := range c.Dependants(sources, []string{}) {
		if _, hasTests := c.tests()[c.files[d.Path]]; hasTests {
			c.addWhole(why, farthest, c.files[d.Path])
		}
	}
}

// leaveNoneUntested keeps a change from passing because nothing ran.
func (c *chooser) leaveNoneUntested(alterations []Alteration) {
	for _, a := range alterations {
		own := c.familyOf(a.Path)
		isOwn := func(r Reached) bool { return own == nil || r.From.file.family == own }
		if slices.ContainsFunc(c.Tests, isOwn) {
			continue
		}
		why := "no test is known to reach " + a.Path
		// A runner may have tests where the graph sees none.
		if f := c.files[a.Path]; f != nil && !own.AllTestsNamed {
			if s := c.suiteOf(f, c.exists); s.Command != "" && !s.Listed {
				c.suites[s] = true
				c.explain(why)
			}
		}
		c.addSuite(a.Path, why)
		if len(c.Tests)+len(c.suites) == 0 {
			c.Untested = append(c.Untested, a.Path)
		}
	}
}

func (c *chooser) finish() Choice {
	c.Tests = onceEach(c.Tests)
	slices.SortStableFunc(c.Tests, func(a, b Reached) int {
		return cmp.Or(falseFirst(!a.Certain, !b.Certain), a.Distance-b.Distance)
	})
	return c.Choice
}

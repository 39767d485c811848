package graph

import "codeintel/internal/facts"

// A Family is all that the graph knows of the languages that can import one another. Embed Default, which works
// from a grammar and its queries alone, and replace the methods in which a language differs.
type Family interface {
	Traits() Traits
	Names
	Reach
	Layout
	Tests
}

// Names says what imports and names mean. What it does not mark as a guess gives confirmed edges.
type Names interface {
	// Locate finds the module of an import. Unless Traits.ImportsByName is set, the answer may depend only on
	// f's folder, the import's Module, which files exist, their packages, and what manifests say.
	Locate(r Resolver, f *File, imported facts.Import) Values
	// Export finds a module's member.
	Export(r Resolver, m Module, name string) Values
	// Submodule finds a module within another one, which an import can take like a member.
	Submodule(r Resolver, m Module, name string) Values
	// Free finds a name that f does not bind.
	Free(r Resolver, f *File, name string) Values
	// Injected finds what a framework passes for a parameter of this name.
	Injected(r Resolver, f *File, name string) Values
}

// Reach says how far a change may go beyond the imports that resolve. It errs on the side of too many files.
type Reach interface {
	// MayImport lists the paths of the files that f's imports and hints may name. It may depend on f's own facts,
	// and otherwise only on what Locate may.
	MayImport(r Resolver, f *File) []string
	// Users lists the files that can use an affected file without importing it.
	Users(r Resolver, step Step) Users
	// Reexports reports whether f passes on what it imports from source, other than by its list of exports.
	Reexports(r Resolver, f, source *File) bool
}

// Layout says how the language's projects are put together.
type Layout interface {
	// ReadManifest makes File.Settings of a manifest's text. With an error it returns what it could read.
	ReadManifest(grammar string, text []byte) (any, error)
	// Entries lists the programs that a source file or a manifest declares.
	Entries(r Resolver, f *File) []Entry
	// IsCopy reports whether a path looks like that of a bundle, or of another project's code.
	IsCopy(path string) bool
}

// Tests says which definitions are tests, and how to run them. Paths are relative to the root.
type Tests interface {
	// HoldsTests reports whether a runner would collect tests from the file.
	HoldsTests(path string) bool
	// IsTestFile reports whether a file holds tests or is there to serve them.
	IsTestFile(path string) bool
	// IsTest judges, by its name, a function in a test file that the queries have not marked as a test.
	IsTest(n Node) bool
	// Runner guesses the program that runs f's tests. Its Command is empty if none is known.
	Runner(r Resolver, f *File, exists func(path string) bool) Runner
	// Arguments selects tests for a runner, with one list of arguments for each command that it takes.
	Arguments(r Resolver, runner Runner, selected []Selection) [][]string
}

// Traits are the properties of a language on which the shared rules depend. The zero value suits most.
type Traits struct {
	// ImportsByName: what an import means depends on what other files declare, not only on where they lie.
	ImportsByName bool
	// FolderPackages: an import names a folder, whose files share their names.
	FolderPackages bool
	// InlineModules: a module that is declared within a file offers that file's imports as well.
	InlineModules bool
	// ModuleValues: exports are values, and one may take the place of its module.
	ModuleValues bool
	// CapitalsExport: only a name that starts with a capital is seen outside its folder.
	CapitalsExport bool
	// Bundles: a file for which IsCopy holds is complete in itself, and shares no values with others.
	Bundles bool

	// Objects: a variable can have members of its own.
	Objects bool
	// Reopens says where a type can be declared again.
	Reopens Reopening
	// Structural: a type satisfies an interface by having its methods, and an embedded type is a field.
	Structural bool
	// Closed: what comes out of a library is never the project's.
	Closed bool

	// Overloads: functions of one name differ by their parameters.
	Overloads bool
	// Prototypes: a function that is declared here may have its body in any other file.
	Prototypes bool
	// BareCalls: to name a function is to call it.
	BareCalls bool
	// Constructors are the methods that run when a class is called. With Overloads, the class's name is one too.
	Constructors []string
	// CallMethod runs when an instance is called, and IndexMethod when it is indexed.
	CallMethod, IndexMethod string
	// SpecialAffix stands at both ends of the name of a method that the language itself calls.
	SpecialAffix string
	// HandlerFactory is the method of a class that makes a route's handler of it.
	HandlerFactory string

	// AllTestsNamed: the graph finds every test, so a file in which it finds none has none.
	AllTestsNamed bool
	// TestHooks affect all the tests of their file, and LoadHooks run whenever their file is loaded.
	TestHooks, LoadHooks []string
	// SetUpFiles are loaded for all the tests in their folder and below it.
	SetUpFiles []string
	// Linked: no file is loaded, and no function outside a type is found, by a name that is computed.
	Linked bool
	// Lookups are the names by which code finds a definition without spelling it.
	Lookups []string
	// PlainDecorators hand a definition to nobody who would call it.
	PlainDecorators []string
	// Spawners are the modules and names by which a test starts a program. Without any, each of its own may.
	Spawners []string
}

// Reopening says where a second declaration adds to the first.
type Reopening uint8

// The kinds of reopening.
const (
	Never Reopening = iota
	InItsFile
	NamespacesOnly // in any file
	Anywhere
)

// family is a Family, with its traits at hand.
type family struct {
	Traits
	rules       Family
	importRoots []string
}

func (v *View) familyNamed(name string) *family {
	if v.families[name] == nil {
		rules := v.rulesOf(name)
		v.families[name] = &family{Traits: rules.Traits(), rules: rules}
	}
	return v.families[name]
}

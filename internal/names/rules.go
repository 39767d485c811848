package names

import (
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// Rules are what a language must tell for its renames and deletes to be verified. None has
// a default, since silence would pass for safety. A value also implements those of Inheritance,
// NamedArguments, Aliases, Overloading, Markup, Inputs, Assets, Packages, Settler, Transcriber and Flow
// that its language has.
type Rules interface {
	Traits() Traits
	// Reserves reports whether a member, or any other thing, cannot have a name.
	Reserves(name string, member bool) bool
	// Describe adds the role and its details to a use that has a Node.
	Describe(use Use) Use
	// Declaration reads a use as the place where its name is declared.
	Declaration(use Use) Declaration

	// Clues gives a quick test for the language's files that Hazards or Inheritance must
	// see although they spell neither name. The survey has no files or uses yet.
	Clues(s *Survey) func(content string) bool
	// Hazards finds the ways in which the program depends on a name without spelling it.
	Hazards(s *Survey) []Hazard
	// JudgeText weighs the old name outside the language's code, where it knows better than
	// the rules for all text. A decided Hazard without a Kind means that there is none.
	JudgeText(s *Survey, use Use) (hazard Hazard, decided bool)
	// IsExample reports whether prose, also that of a document, is an example that a test runner may run.
	IsExample(use Use) bool
	// IsBuiltCopy reports whether a file may have been generated from the subject's.
	IsBuiltCopy(s *Survey, path string) bool

	// MaySearch is a quick test for the language's files that list folders or compute what they import.
	MaySearch(content string) bool
	// MoveHazards finds what depends on where a file lies, and is not an import that a server resolves.
	MoveHazards(m *Relocation) []Hazard
	// FolderHazards is the same for a folder, which need hold no file of the language.
	FolderHazards(m *Relocation) []Hazard
	// NamesModule reports whether text names a module other than by its path. The module
	// is a path without an extension, and the use is its last part.
	NamesModule(module string, use Use) bool
}

// Traits are the plain facts among a language's rules.
type Traits struct {
	// Family, if there is one, names the languages whose files are one program.
	Family string
	// NameRunes can be part of a name, as letters, digits and underscores can.
	NameRunes string
	// Sigil starts the name of a member that only its own class can reach.
	Sigil string
	// KeySeparator stands between the key and the variable when a shorthand is written out.
	KeySeparator string
	// Structural: any two types can match by the names of their members.
	Structural bool
	// BareMembers: a member can be named without its object.
	BareMembers bool
	// ResolvesAll: its server knows what every name means, but for those in code that it does not compile.
	ResolvesAll bool
	// HidesLibraries: its server leads nowhere from a library's name, and reports each name that means nothing.
	HidesLibraries bool
	// CluesInText: Clues are for the files of other languages too, such as templates.
	CluesInText bool
	// ExactPaths: its imports give a file's whole name, and a Relink accounts for all of them.
	ExactPaths bool
	// ErrorsHideWarnings: its server gives no warnings for code that depends on a file with errors.
	ErrorsHideWarnings bool
	// UnreadExtensions are of other files that hold such code, which its server does not read.
	// Interpreter is in the first line of a script that does.
	UnreadExtensions []string
	Interpreter      string
}

// Inheritance is for a language in which members of one name override each other.
type Inheritance interface {
	Classes(file *File) []Class
	// Overrides reports whether members of this name have to keep one name.
	Overrides(name string) bool
	// CommonMember is a name that every class has, unless the server does not know the class.
	CommonMember() string
	// Probe writes the probe for one base of a class.
	Probe(file *File, class, base *syntax.Node, members []string) Probe
	// IsBuiltin reports whether a file declares the language's own types.
	IsBuiltin(path string) bool
}

// Class is a class, with the expressions that name what it inherits code from.
type Class struct {
	Node  *syntax.Node
	Name  string
	Bases []*syntax.Node
}

// Probe is code to insert ahead of a class, so that a server can be asked which
// members of certain names one of its bases has.
type Probe struct {
	model.TextEdit
	// Places are offsets within NewText: the base's own name, then the members in the order given.
	Places []model.Offset
}

// Write adds code to the probe.
func (p *Probe) Write(code string) { p.NewText += code }

// Ask adds code in which the server will be asked about a name.
func (p *Probe) Ask(code, name string) {
	p.Places = append(p.Places, model.Offset(len(p.NewText)+max(IndexIn(code, name), 0)))
	p.Write(code)
}

// NamedArguments is for a language in which callers can name a parameter.
type NamedArguments interface {
	// Overloads finds the names of the functions that are one with a parameter's own.
	Overloads(parameter Declaration) []Use
	// Parameter finds the parameter that callers of a function can pass by a name, or returns nil.
	Parameter(function Declaration, name string) *syntax.Node
	// InFunction reports whether a use lies within a function of some name.
	InFunction(use Use, name string) bool
	// TakesUnseenArguments reports whether named arguments can reach the subject's
	// function other than by being spelt out in a direct call.
	TakesUnseenArguments(s *Survey) bool
}

// Aliases is for a language whose server, asked to rename an imported name, only gives the import an alias.
type Aliases interface {
	// IsImported reports whether the use's file imports its name as it is.
	IsImported(use Use) bool
	// IsExported reports whether a use is in a list of what its file offers to others.
	IsExported(use Use) bool
	// OnlyDescribes reports whether a file has the types of code that lies elsewhere.
	OnlyDescribes(path string) bool
}

// Markup is for a language whose code also stands in the markup of components.
type Markup interface {
	// Respelt is another way in which a file's markup may spell a name, or "".
	Respelt(path, name string) string
	// Reword puts the edit that renames a use, as it would be in a script, into markup's own words.
	Reword(use Use, edit model.TextEdit, old, renamed string) model.TextEdit
}

// Inputs is for a language in which whoever runs a file can give some of its variables other values.
type Inputs interface {
	// SetFromOutside says how the variable that a name assigns may get such a value, or is "".
	SetFromOutside(file *File, name *syntax.Node) string
}

// Overloading is for a language in which bare signatures can precede a function.
type Overloading interface {
	// Signatures lists the names of all that declares one function, ending with its implementation.
	// It is empty for a function without overloads.
	Signatures(function Declaration) []Use
}

// Move is how to update the imports of one module, where its server cannot.
type Move interface {
	// NewFiles are empty files that the new place needs.
	NewFiles() []string
	// Importer rewrites another file, given the uses in it that mean the module.
	Importer(file *File, uses []Use) []model.TextEdit
	// Own rewrites the moved file itself.
	Own(file *File) []model.TextEdit
	// MayImport reports whether a use that the server cannot resolve may import the module.
	MayImport(use Use) bool
}

// Package facts holds what one parse of one file yields. A File depends only on
// the file's bytes and language, never on its path or on other files, so it can
// be stored under the content's digest. A File never changes once it is made.
package facts

import (
	"bytes"
	"slices"
)

// Version changes whenever the same bytes would give other facts, or the
// encoding changes. Stored facts of another version must be made again.
const Version = 7

// File is the facts of one source file or manifest.
type File struct {
	Language string
	// Package is the declared package or namespace, in languages that have one.
	Package string
	// Defs are in source order, each after its parent.
	Defs    []Def
	Imports []Import
	Exports []Export
	// Names holds every name that the file defines, imports or uses.
	Names []string
	// Exprs[0] is the unknown expression. Operands come before their users.
	Exprs     []Expr
	Refs      []Ref
	Routes    []Route
	Mounts    []Mount
	Constants []Constant
	Hints     []Hint
	// Text is the whole of a manifest such as go.mod, for its language to read. Source files have none.
	Text string
	// Surface is a hash of everything that other files can depend on.
	Surface uint64
	// Broken marks a file with syntax errors, whose facts may be incomplete.
	Broken bool
}

// DefID indexes File.Defs.
type DefID int32

// TopLevel stands for the file itself, as a parent or as the source of a Ref.
const TopLevel DefID = -1

// Def is a definition. Locals and parameters are not definitions.
type Def struct {
	Name   string
	Kind   Kind
	Flags  Flags
	Parent DefID
	// Owner names the type that a member declared outside it belongs to: a Go
	// receiver, the type of a Rust impl, the class in C++'s A::f.
	Owner string
	// Start and End are byte offsets, and Line and EndLine count from 1. They
	// take in leading comments, decorators and export keywords.
	Start, End    uint32
	Line, EndLine uint32
	// NameAt and NameLine place the name.
	NameAt, NameLine uint32
	// Type is the value of a variable, field or alias, or what a function returns.
	Type ExprID
	// Bases are the types that this one extends, implements or embeds. For a
	// function they are what its decorator may turn it into.
	Bases []ExprID
	// Params counts a function's parameters.
	Params uint8
}

// Signature is the line of content on which the definition is named.
func (d *Def) Signature(content []byte) string {
	at := min(int(d.NameAt), len(content))
	line := content[bytes.LastIndexAny(content[:at], "\r\n")+1:]
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return string(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\xef\xbb\xbf"))))
}

// NamePath is a definition's name under those around it, such as Class/method.
func (f *File) NamePath(id DefID) string {
	d := &f.Defs[id]
	switch {
	case d.Owner != "":
		return d.Owner + "/" + d.Name
	case d.Parent != TopLevel:
		return f.NamePath(d.Parent) + "/" + d.Name
	}
	return d.Name
}

// Kind is what a definition defines.
type Kind uint8

// The kinds of definition.
const (
	Function Kind = iota
	Method
	Class
	Interface
	Struct
	Enum
	Alias
	Module
	Variable
	Field
	Macro
	// Test is a block such as it("…", …), named by its title.
	Test
	// Extension adds members to the type of its name: an impl block, say.
	Extension
)

// KindNames spells the kinds, in their order.
var KindNames = [...]string{"function", "method", "class", "interface", "struct", "enum",
	"type", "module", "variable", "field", "macro", "test", "extension"}

func (k Kind) String() string { return KindNames[k] }

// IsCallable reports whether the kind has a body that a call runs.
func (k Kind) IsCallable() bool { return k == Function || k == Method || k == Macro }

// IsType reports whether the kind can be the type of a value.
func (k Kind) IsType() bool { return k >= Class && k <= Alias }

// IsValue reports whether the kind is a variable or a field.
func (k Kind) IsValue() bool { return k == Variable || k == Field }

// Flags qualify a definition.
type Flags uint8

// The flags of a definition.
const (
	// Exported is set by an export keyword.
	Exported Flags = 1 << iota
	// Implicit marks a field that an assignment in a method brings about. It is
	// the only definition that need not nest as its Parent says.
	Implicit
	// Getter marks a method that is read like a field.
	Getter
	// Bodiless marks a prototype, an overload or an abstract method.
	Bodiless
	// Local marks a definition that only the code around it can name.
	Local
	// Tested marks a function that an annotation declares a test.
	Tested
	// Automatic marks a fixture that runs around tests which do not ask for it.
	Automatic
)

// Import binds one name, or all names, of another module.
type Import struct {
	// Module is as written: "./a", "..pkg.mod", "net/http".
	Module string
	// Name is the member taken: "" for the module itself, Wildcard or OwnScript.
	Name string
	// Alias is the name bound here, if the source spells one.
	Alias string
	Line  uint32
	// Local marks an import inside a function.
	Local bool
}

// Wildcard is the Name of an import or export of everything.
const Wildcard = "*"

// OwnScript is the Name of an import by which a component takes a module for its script.
const OwnScript = "<script>"

// WholeModule is the Name of an export that takes the place of its module.
const WholeModule = "="

// Export offers a value under a name, other than by marking its definition.
// Name is Wildcard when all the members of Value are offered, and WholeModule
// when Value is the module itself.
type Export struct {
	Name  string
	Value ExprID
}

// Hint is something that a file says of its place in the project, and that binds no name.
type Hint struct {
	Kind HintKind
	Text string
}

// HintKind says what a hint's text is.
type HintKind uint8

// The kinds of hint.
const (
	// Entry marks a file that runs as a program. It has no text.
	Entry HintKind = iota
	// MayImport is a module or a path that the file names other than in an import.
	MayImport
	// Augments is another module, to which the file adds declarations.
	Augments
	// Global marks a file that declares something for files which do not import it. It has no text.
	Global
	// Offers is a name that other files can use without naming the definition around it.
	Offers
	// Private marks a file whose top level is its own, though it exports nothing. It has no text.
	Private
)

// HintNames spells the kinds of hint, in their order.
var HintNames = [...]string{"entry", "import", "augments", "global", "offers", "private"}

// Hinted lists the texts of the file's hints of one kind.
func (f *File) Hinted(kind HintKind) (texts []string) {
	for _, hint := range f.Hints {
		if hint.Kind == kind {
			texts = append(texts, hint.Text)
		}
	}
	return texts
}

// HasHint reports whether the file has a hint of this kind.
func (f *File) HasHint(kind HintKind) bool {
	return slices.ContainsFunc(f.Hints, func(hint Hint) bool { return hint.Kind == kind })
}

// SameSurface reports that an edit which turned before into after cannot change
// what a type checker finds in any other file. When in doubt it reports false:
// for a missing or broken file, and for a change in any body from which a type
// may be inferred.
func SameSurface(before, after *File) bool {
	return before != nil && after != nil && !before.Broken && !after.Broken &&
		before.Language == after.Language && before.Surface != 0 && before.Surface == after.Surface
}

// Package reshape works out the edits that restructure code: a changed signature, a moved
// declaration, an extraction and an inlining. Each keeps the program's behaviour, flags the
// places where it may not, or is refused with the reason. Reading a member and applying an
// operator are taken to have no side effects.
//
// It knows no language and no syntax node: a Language supplies those. It asks no server and
// touches no file, except through its Project.
package reshape

import (
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// Node and Offset are what nearly every line here is about.
type (
	Node   = syntax.Node
	Offset = model.Offset
)

// Language is what the restructurings must know of one. A field that may be nil says so.
type Language struct {
	Scoping
	Evaluation
	Calling
	Writing

	// Modules gives the ways of importing, for one edit that is about the file home.
	Modules func(d *Draft, home *File) Modules
	// Pieces finds the statements that declare a name at the top of its file.
	Pieces func(d *Draft, f *File, name *Node) ([]Piece, error)
	// Move carries a move out.
	Move func(m *Move) error

	// ExtractFunction makes a function of some statements. If it is nil, the server does.
	ExtractFunction func(d *Draft, s Selection, name string) error
	// The next three are for the server's. Extracting refuses or flags statements that
	// would not work the same in a function of their own.
	Extracting func(d *Draft, s Selection) error
	// Scaffold, if set, is the format of a statement that does nothing but read an expression.
	Scaffold string
	// Copies, if set, reports whether a use changes a variable's own value, and not what that points to.
	// The parameter is the one that the server has made of the variable.
	Copies func(d *Draft, f *File, use *Ref, parameter Parameter) bool
	// Body reads a function for inlining. If it is nil, the server inlines each call.
	Body func(d *Draft, fn Function) (Body, error)
}

// Scoping is how names come to mean variables.
type Scoping struct {
	// Ref describes a leaf, if it names a variable.
	Ref func(n *Node) (Ref, bool)
	// Sees, if set, reports whether code at n can use the variables of a scope around it.
	Sees func(n, scope *Node) bool
	// IsFunction holds for code that runs later than the code around it, if at all.
	IsFunction func(n *Node) bool
	// Hoists: a function can be called above its declaration. Packaged: the files of a folder share their names.
	Hoists, Packaged bool
	// Assignment reads the statement that gives a variable its value, if it does nothing else.
	Assignment func(f *File, name *Node) (Assignment, bool)
}

// Assignment is one statement that sets one variable.
type Assignment struct {
	Statement, Value *Node
	// Convert is the type to which the value must be converted wherever it goes, or "".
	Convert string
}

// Evaluation is when code runs, and what it does.
type Evaluation struct {
	IsStatement, IsExpression, IsLoop func(n *Node) bool
	// IsGuard holds for a statement that goes on, or tidies up, after a failure within it.
	IsGuard func(n *Node) bool
	// IsConditional reports whether a node may run other than exactly once when its parent does.
	IsConditional func(n *Node) bool
	// Effects are those of a node itself, without its children.
	Effects func(f *File, n *Node) Effects
	// Order, if set, lists a node's parts as they are evaluated. Otherwise that is as they are written.
	Order func(n *Node) []*Node
	// Misfit, if set, says why it matters whether a place holds a value or a variable that has it.
	Misfit func(d *Draft, f *File, value, place *Node) string
}

// Calling is how functions are declared and called.
type Calling struct {
	// Function reads what a name declares. For a class that is its constructor.
	Function func(f *File, name *Node) (Function, bool)
	// Call reads a use of a function. With a nil draft, it takes a method's object for an instance.
	Call func(d *Draft, f *File, name *Node, fn Function) (Call, Usage)
	// CountsArguments reports whether it is surely an error if a call's arguments do not match the parameters.
	CountsArguments func(f *File, call Call, fn Function) bool
	// Declare, if set, writes parameters as the items of their list.
	Declare func(fn Function, parameters []Parameter) []Item
	// Declaration and Invocation are formats of a file that declares or calls f, with a list's text.
	Declaration, Invocation string
	// Keyword is the format of a named argument, and Omitted stands for one that is left out. Each may be "".
	Keyword, Omitted string
}

// Writing is how code is put together.
type Writing struct {
	// Strength is how tightly an expression binds, up to Primary. At 0 it needs brackets even as an argument.
	Strength func(n *Node) int
	// Fit, if set, adapts the text of a value to the place where it goes, or says why it cannot go there.
	Fit func(text string, value, place *Node) (fitted, refusal string)
	// Variable writes the statement that gives a new variable a value ahead of another statement.
	// The parameter is set if the variable stands for one.
	Variable func(f *File, name, text string, value, before *Node, parameter *Parameter) (code, refusal string)
	// Format, if set, lays a text out in the one way that the language's programmers do.
	Format func(content string) string
	// Filler stands in a block that would be empty, or is "".
	Filler string
}

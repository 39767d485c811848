package facts

// ExprID indexes File.Exprs. Zero is an expression of which nothing is known.
type ExprID int32

// Expr says how to find what some source expression means. Locals are already
// replaced by what they hold, so only names that need other files are left.
type Expr struct {
	Op Op
	// X is the operand of the operations from Member on.
	X ExprID
	// N is an index or a count, as the operation says.
	N int32
}

// Op is an operation of an Expr.
type Op uint8

// The operations.
const (
	Unknown    Op = iota
	Builtin       // a literal or a primitive type: nothing of the project's
	Free          // Names[N], which nothing in this file binds
	Defined       // Defs[N], and those of its name beside it
	Imported      // Imports[N]
	Self          // the receiver, within the type or method Defs[N]
	Super         // the same, seen as its bases
	Member        // X.Names[N]
	Result        // result N of calling X
	Instance      // a value whose type is X
	Collection    // a list or map of X
	Element       // an element of X
	Guess         // probably X
	Either        // X or Exprs[N]
	Returning     // a function that returns X
	ClassOf       // the class of the value X
	lastOp     = ClassOf
)

// Ref is the first use of an expression, in one way, within one definition.
type Ref struct {
	From DefID
	Expr ExprID
	// At and Line place the last name of the expression.
	At, Line uint32
	Kind     RefKind
}

// RefKind is how an expression is used.
type RefKind uint8

// The kinds of use.
const (
	Call    RefKind = iota
	Use             // read, passed as a value or named as a type
	Inherit         // named as a base
)

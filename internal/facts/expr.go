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
	Injected      // what a test framework passes for the parameter Names[N]
	Defined       // Defs[N], and those of its name beside it
	Imported      // Imports[N]
	Self          // the receiver, within the type or method Defs[N]
	Super         // the same, seen as its bases
	Member        // X.Names[N]
	Scoped        // X.Names[N] if the receiver X has it, and else Free
	Result        // what calling X gives
	Instance      // a value whose type is X
	Collection    // a list or map of X
	Element       // an element of X
	Tuple         // X, followed by the tuple Exprs[N] unless N is 0
	Part          // item N of the tuple X
	Guess         // probably X
	Either        // X or Exprs[N]
	Returning     // a function that returns X
	lastOp     = Returning
)

// Ref is the first use of an expression, in one way, within one definition.
type Ref struct {
	From DefID
	Expr ExprID
	// At and Line place the last name of the expression.
	At, Line uint32
	Kind     RefKind
	// Args counts a call's arguments. For the Use of a member, it is 1 if that is
	// itself an argument.
	Args uint8
}

// RefKind is how an expression is used.
type RefKind uint8

// The kinds of use.
const (
	Call    RefKind = iota
	Use             // read, passed as a value or named as a type
	Inherit         // named as a base
)

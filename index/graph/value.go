package graph

import "slices"

// A Value is one thing that an expression may mean.
type Value struct {
	shape shape
	// guessed marks a value that scopes and types do not prove.
	guessed bool
	// node is the definition, or the type of an instance.
	node Node
	// receiver is the type through which a member was reached.
	receiver Node
	// Module is set if the value is one.
	Module Module
	// inner is a collection's element, a function's result or a tuple's first
	// item, and rest the remainder of that tuple.
	inner, rest *Values
}

type shape uint8

const (
	unknown    shape = iota
	foreign          // not the project's: a library's or the language's
	opaque           // came out of a library, and may be anything
	definition       // a function, type, variable or the like, itself
	instance
	inherited // an instance seen as its bases
	namespace
	collection
	tuple
	function
)

// A Module is a file, a folder that is a package, or a named namespace.
type Module struct {
	// Path is a file's; Folder and Name identify the other kinds.
	Path, Folder, Name string
	family             *family
}

// Values are the alternatives for an expression. They are never changed.
type Values []Value

// maxValues bounds the alternatives that are followed.
const maxValues = 12

var (
	// Unknown may be anything, and members of the project stand in for its own as guesses.
	Unknown = Values{{shape: unknown}}
	// Foreign is a library's or the language's.
	Foreign = Values{{shape: foreign}}
	// Opaque came out of a library or a file that the graph lacks, and may be anything.
	Opaque = Values{{shape: opaque}}
)

// Definitions has one value for each of the nodes.
func Definitions(nodes []Node) (result Values) {
	for _, n := range nodes {
		result = append(result, Value{shape: definition, node: n})
	}
	return result
}

func holding(s shape, inner Values) Values { return Values{{shape: s, inner: &inner}} }

// Guess marks every alternative as not proven.
func (vs Values) Guess() Values {
	result := slices.Clone(vs)
	for i := range result {
		result[i].guessed = true
	}
	return result
}

// With returns vs and those of more that it lacks.
func (vs Values) With(more Values) Values {
	if len(vs) == 0 {
		return more
	}
	result := slices.Clip(vs)
	for _, m := range more {
		// Identity would tell a remembered value from a recomputed one.
		if m.inner != nil || !slices.Contains(result, m) {
			result = append(result, m)
		}
	}
	if len(result) > maxValues {
		return result[:maxValues].Guess()
	}
	return result
}

// Each joins what step makes of every alternative. What comes of a guess is one.
func (vs Values) Each(step func(Value) Values) (result Values) {
	for _, v := range vs {
		if next := step(v); v.guessed {
			result = result.With(next.Guess())
		} else {
			result = result.With(next)
		}
	}
	return result
}

func (vs Values) has(s shape) bool {
	return slices.ContainsFunc(vs, func(v Value) bool { return v.shape == s })
}

// Known reports whether any alternative is something of the project's.
func (vs Values) Known() bool {
	return slices.ContainsFunc(vs, func(v Value) bool { return v.shape > opaque })
}

// prefer keeps the alternatives that pass the test, if there are any.
func (vs Values) prefer(test func(Value) bool) Values {
	var kept Values
	for _, v := range vs {
		if test(v) {
			kept = append(kept, v)
		}
	}
	if kept == nil {
		return vs
	}
	return kept
}

// Or returns otherwise if vs is empty.
func (vs Values) Or(otherwise Values) Values {
	if len(vs) == 0 {
		return otherwise
	}
	return vs
}

package graph

import "slices"

// A value is one thing that an expression may mean.
type value struct {
	shape shape
	// guessed marks a value that scopes and types do not prove.
	guessed bool
	// node is the definition, or the type of an instance.
	node Node
	// receiver is the type through which a member was reached.
	receiver Node
	module   module
	// inner is a collection's element, a function's result or a tuple's first
	// item, and rest the remainder of that tuple.
	inner, rest *values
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

// A module is a file, a folder that is a package, or a named namespace.
type module struct {
	family *family
	// path is a file's path; the folder and name identify the other kinds.
	path, folder, name string
}

// values are the alternatives for an expression. They are never changed.
type values []value

// maxValues bounds the alternatives that are followed.
const maxValues = 12

var (
	unknownValue = values{{shape: unknown}}
	foreignValue = values{{shape: foreign}}
	opaqueValue  = values{{shape: opaque}}
)

func definitions(nodes []Node) (result values) {
	for _, n := range nodes {
		result = append(result, value{shape: definition, node: n})
	}
	return result
}

func moduleValue(m module) values { return values{{shape: namespace, module: m}} }

func holding(s shape, inner values) values { return values{{shape: s, inner: &inner}} }

func (vs values) guess() values {
	result := slices.Clone(vs)
	for i := range result {
		result[i].guessed = true
	}
	return result
}

// with returns vs and those of more that it lacks.
func (vs values) with(more values) values {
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
		return result[:maxValues].guess()
	}
	return result
}

// each joins what step makes of every alternative. What comes of a guess is one.
func (vs values) each(step func(value) values) (result values) {
	for _, v := range vs {
		if next := step(v); v.guessed {
			result = result.with(next.guess())
		} else {
			result = result.with(next)
		}
	}
	return result
}

func (vs values) has(s shape) bool {
	return slices.ContainsFunc(vs, func(v value) bool { return v.shape == s })
}

// known reports whether any alternative is something of the project's.
func (vs values) known() bool {
	return slices.ContainsFunc(vs, func(v value) bool { return v.shape > opaque })
}

// prefer keeps the alternatives that pass the test, if there are any.
func (vs values) prefer(test func(value) bool) values {
	var kept values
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

func (vs values) or(otherwise values) values {
	if len(vs) == 0 {
		return otherwise
	}
	return vs
}

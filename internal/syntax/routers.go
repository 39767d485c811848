package syntax

import (
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/lazy"
)

// maxIndirections bounds how many names are followed to a router or a string.
const maxIndirections = 8

// origin is the start of a chain of calls that each return their receiver.
func (r *routing) origin(n nodeID) nodeID {
	n = r.unwrap(n)
	for r.receivers[n] != 0 {
		n = r.unwrap(r.receivers[n])
	}
	return n
}

func (r *routing) variantOf(n nodeID) (string, captures) {
	rule, c := r.first(r.expressions, n)
	if rule == nil {
		return "", c
	}
	return rule.variant, c
}

func (r *routing) isCall(n nodeID) bool {
	variant, _ := r.variantOf(n)
	return variant == "call" || variant == "new"
}

// definedAt is the definition that a node is.
func (r *routing) definedAt(n nodeID) (facts.ExprID, bool) {
	def := r.notes[n].from
	if def == facts.TopLevel || r.defs[def].node != n {
		return 0, false
	}
	return r.expr(facts.Defined, 0, int32(def)), true
}

// local finds the name that declares the local variable or parameter at n, or 0.
func (r *routing) local(n nodeID) nodeID {
	for in := r.notes[n].scope; in >= 0; in = r.scopes[in].parent {
		for b := r.bindings[scopedName{in, r.text(n)}]; b != nil; b = b.earlier {
			switch {
			case b.def != facts.TopLevel || b.alias:
				return 0
			case b.name == n || b.from <= n || b.earlier == nil && b.name < n:
				return b.name
			}
		}
	}
	return 0
}

// identify says which router the value at n would be.
func (r *routing) identify(n nodeID, depth int) facts.Router {
	n = r.origin(n)
	if def, defines := r.definedAt(n); defines {
		return facts.Router{Expr: def}
	}
	variant, _ := r.variantOf(n)
	switch local := r.local(n); {
	case depth > maxIndirections:
	case r.isCall(n) && r.holders[n] != 0:
		return r.identify(r.holders[n], depth+1)
	case variant == "name" && local != 0:
		value := r.values[local]
		if value != 0 && !r.isCall(r.origin(value)) {
			return r.identify(value, depth+1)
		}
		return facts.Router{Site: uint32(local)}
	case slices.Contains([]string{"name", "member", "import", "path"}, variant) && r.value(n) > 0:
		return facts.Router{Expr: r.value(n)}
	}
	return facts.Router{Site: uint32(n)}
}

// router is identify for what is known to be a router. It records where a new one lies, and what made it.
func (r *routing) router(n nodeID) facts.Router {
	router := r.identify(n, 0)
	if r.known[router] {
		return router
	}
	r.known[router] = true
	made := nodeID(router.Site)
	if router.Site != 0 {
		r.mount(facts.Enclosed, router, r.around(made), nil)
	} else if x := r.file.Exprs[router.Expr]; x.Op == facts.Defined {
		made = r.nameOfDef(facts.DefID(x.N))
	}
	if value := r.values[made]; value != 0 {
		made = r.origin(value)
	}
	if variant, c := r.variantOf(made); made != 0 && variant == "call" && !r.receives(made) {
		if maker := r.callee(&c); maker > 0 {
			r.mount(facts.Mounted, facts.Router{Expr: maker}, router, nil)
		}
	}
	return router
}

// receives reports whether a call is itself a mount or a prefix, and so a library's.
func (r *routing) receives(call nodeID) bool {
	return slices.ContainsFunc(r.routeMatches, func(m routeMatch) bool { return m.node == call })
}

func (r *routing) nameOfDef(def facts.DefID) nodeID {
	for _, a := range r.assignments {
		if r.nodes[a.name].start == r.file.Defs[def].NameAt {
			return r.unwrap(a.name)
		}
	}
	return 0
}

// around is the nearest definition or mounted value that holds a node, or else the file.
func (r *routing) around(n nodeID) facts.Router {
	for n = r.nodes[n].parent; n > 0; n = r.nodes[n].parent {
		if def, defines := r.definedAt(n); defines {
			return facts.Router{Expr: def}
		}
		if r.subjects[n] {
			return r.router(n)
		}
	}
	return facts.Router{}
}

// quoted matches a string literal: letters that qualify it, and its content.
var quoted = lazy.MustCompile("(?s)^([A-Za-z@$]{0,2})#*[\"'`]+(.*?)[\"'`]+#*$")

// url reads a string that may be put together from literals and names.
func (r *routing) url(n nodeID, depth int) facts.URL {
	if n == 0 {
		return nil
	}
	n = r.unwrap(n)
	operands := slices.Collect(r.operands(n))
	if len(operands) == 2 {
		between := strings.TrimSpace(r.source[r.nodes[operands[0]].end:r.nodes[operands[1]].start])
		variant, _ := r.variantOf(n)
		if between == "+" || between == "." && variant != "member" {
			return append(r.url(operands[0], depth), r.url(operands[1], depth)...)
		}
	}
	if literal := quoted.FindStringSubmatchIndex(r.text(n)); literal != nil && !r.isCall(n) {
		start := r.nodes[n].start
		return r.interpolated(operands, start+uint32(literal[4]), start+uint32(literal[5]), depth)
	}
	if value := r.values[r.local(n)]; value != 0 && depth < maxIndirections {
		return r.url(value, depth+1)
	}
	return facts.URL{{Text: r.text(n), IsName: true, Expr: r.value(n)}}
}

var interpolation = lazy.MustCompile(`^[$#]?\{[^{]`)

// interpolated reads the content of a string literal, whose parts may stand for values.
func (r *routing) interpolated(parts []nodeID, start, end uint32, depth int) (url facts.URL) {
	literal := func(to uint32) {
		text := r.source[start:max(start, to)]
		if strings.Contains(text, "{{") {
			text = strings.NewReplacer("{{", "{", "}}", "}").Replace(text)
		}
		if text != "" {
			url = append(url, facts.Piece{Text: text})
		}
	}
	for _, part := range parts {
		inner := slices.Collect(r.operands(part))
		if len(inner) > 0 && interpolation.MatchString(r.text(part)) && !strings.HasPrefix(r.text(inner[0]), `\`) {
			literal(r.nodes[part].start)
			url, start = append(url, r.url(inner[0], depth)...), r.nodes[part].end
		}
	}
	literal(end)
	return url
}

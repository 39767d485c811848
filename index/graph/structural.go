package graph

import (
	"slices"

	"codeintel/internal/facts"
)

// Where a language is Structural, a type satisfies an interface without saying so.

// methodNames lists what an interface asks for, as far as the project shows.
func (v *View) methodNames(contract Node) []string {
	return v.demands.get(v.resolved, contract, func() (names []string) {
		for _, part := range append([]Node{contract}, v.ancestorsOf(contract)...) {
			for _, id := range part.file.childrenOf(part.id) {
				names = append(names, part.file.Defs[id].Name)
			}
		}
		// The rarest first, as it rules out the most types.
		slices.SortStableFunc(names, func(a, b string) int { return len(v.defs[a]) - len(v.defs[b]) })
		return names
	})
}

// satisfies reports whether a type has all of an interface's methods. They
// are compared by name and number of parameters, which makes it only likely.
func (v *View) satisfies(t, contract Node) bool {
	if t.Kind() == facts.Interface || !v.canMeet(t, contract) {
		return false
	}
	names := v.methodNames(contract)
	for _, name := range names {
		has, wants := v.memberOf(t, name), v.memberOf(contract, name)
		if len(has) == 0 || len(wants) == 0 || has[0].shape != definition || wants[0].shape != definition {
			return false
		}
		method, wanted := has[0].node, wants[0].node
		if method.Kind() != facts.Method || method.Def().Params != wanted.Def().Params {
			return false
		}
		if isPrivate(method) && method.file.Folder != wanted.file.Folder {
			return false
		}
	}
	return len(names) > 0
}

// canMeet reports whether any code can see both a type and an interface.
func (v *View) canMeet(t, contract Node) bool {
	switch {
	case contract.file.family != t.file.family:
		return false
	case t.file.Folder == contract.file.Folder:
		return true
	case contract.Is(facts.Local) || contract.file.ForTests:
		return false
	}
	return !isPrivate(contract) || v.importsFile(contract.file, t.file)
}

// isPrivate reports whether n's name keeps it within its folder.
func isPrivate(n Node) bool { return n.file.family.CapitalsExport && !isUpper(n.Def().Name) }

// implemented lists the edges from a method of owner to those of the interfaces that owner satisfies.
func (v *View) implemented(owner, method Node) (edges []Edge) {
	for _, m := range v.defs[method.Def().Name] {
		fits := m.Parent().Kind() == facts.Interface && m != method && m.Def().Params == method.Def().Params
		if fits && v.satisfies(owner, m.Parent()) {
			edges = append(edges, declared(method, m, Overrides, false))
		}
	}
	return edges
}

// implementers lists the edges from the types that satisfy the interface n.
func (v *View) implementers(n Node) (edges []Edge) {
	if !n.file.family.Structural || n.Kind() != facts.Interface {
		return nil
	}
	for _, name := range v.methodNames(n) {
		for _, m := range v.defs[name] {
			for _, owner := range v.ownersOf(m) {
				if m.Def().Owner != "" && v.satisfies(owner, n) {
					edges = append(edges, declared(owner, n, Extends, false))
				}
			}
		}
	}
	return edges
}

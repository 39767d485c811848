package reshape

import "slices"

// given is a parameter with the value that a call gives it.
type given struct {
	Parameter
	file  *File
	value *Node
	uses  []*Node
	// isWritten: the body gives it another value.
	isWritten bool
	footprint Footprint
}

// bind pairs the parameters with their values, in the order in which those are evaluated.
func (c *callInlining) bind() (all []given, err error) {
	slots, arguments := c.fn.slots(), c.call.Arguments
	receiver := slices.IndexFunc(slots, func(o slot) bool { return o.Kind == Receiver })
	object := c.call.Object
	if c.call.Skip > 0 && len(arguments) > 0 {
		object, arguments = arguments[0].Value, arguments[1:]
	}
	switch {
	case object == nil && (receiver >= 0 || len(c.body.Receivers) > 0):
		return nil, c.Refuse(c.file, c.call.Node, "the object of this call is not known; inline it by hand")
	case receiver >= 0:
		all = append(all, c.give(slots[receiver].Parameter, c.file, object))
	case object != nil:
		all = append(all, given{Parameter: Parameter{Name: "self"}, file: c.file, value: object,
			uses: c.body.Receivers, footprint: c.file.Footprint(object)})
	}
	open := slices.DeleteFunc(slots, func(o slot) bool { return o.Kind > KeywordOnly })
	for _, argument := range arguments {
		i := slices.IndexFunc(open, func(o slot) bool {
			return argument.Keyword == "" && o.isPositional() || argument.Keyword == o.Name
		})
		if i < 0 || argument.Spreads != 0 {
			return nil, c.Refuse(c.file, argument.Node, "this argument has no one parameter; inline the call by hand")
		}
		all = append(all, c.give(open[i].Parameter, c.file, argument.Value))
		open = slices.Delete(open, i, i+1)
	}
	for _, o := range open {
		if o.Default == nil || !c.home.Footprint(o.Default).IsConstant() {
			return nil, c.Refuse(c.file, c.call.Node,
				"this call leaves out %s, which has no constant default; pass it first", o.Name)
		}
		all = append(all, c.give(o.Parameter, c.home, o.Default))
	}
	return all, nil
}

func (c *callInlining) give(p Parameter, f *File, value *Node) given {
	g := given{Parameter: p, file: f, value: value, footprint: f.Footprint(value)}
	if declared := c.home.Ref(p.Pattern); declared != nil {
		for _, ref := range declared.Variable.Refs {
			if Holds(ref.Node, c.body.code()...) {
				g.uses, g.isWritten = append(g.uses, ref.Node), g.isWritten || ref.Writes
			}
		}
	}
	return g
}

// substitutes reports whether a value can stand for each use of its parameter. Later are the values that follow it.
func (c *callInlining) substitutes(g given, later []given) bool {
	if g.isWritten || g.footprint.Acts() && len(g.uses) != 1 || g.footprint.Has(Creates) && len(g.uses) > 1 {
		return false
	}
	for _, use := range g.uses {
		path := c.home.PathTo(c.fn.Body, use)
		earlier := c.home.Earlier(c.fn.Body, use)
		if path.Loop != nil {
			earlier.add(c.home, path.Loop, 0)
		}
		varies := func(v *Variable) bool { return path.Deferred && len(v.Writes()) > 1 || c.isHidden(v.Name, use) }
		misfits := c.home.Lang.Misfit != nil && c.home.Lang.Misfit(c.Draft, c.home, g.value, use) != ""
		switch {
		case misfits, slices.ContainsFunc(g.footprint.reads, varies), g.footprint.Conflicts(earlier):
			return false
		case g.footprint.Has(Computes) && earlier.Has(Mutates), g.footprint.Acts() && path.Conditional:
			return false
		case g.footprint.Effects != 0 && (path.Repeats() || path.Guarded):
			return false
		}
	}
	return !slices.ContainsFunc(later, func(o given) bool {
		return len(g.uses) > 0 && g.footprint.Conflicts(o.footprint) && !c.precedes(g, o)
	})
}

// isHidden reports whether a scope within the body has a variable of some name at a place.
func (c *callInlining) isHidden(name string, at *Node) bool {
	scope := c.home.Lookup(name, at).Scope
	return scope != nil && scope != c.fn.Node && Holds(scope, c.fn.Node)
}

// precedes reports whether the body of one expression uses two parameters once each, in their order.
func (c *callInlining) precedes(a, b given) bool {
	if len(c.body.Statements) > 0 || len(a.uses) != 1 || len(b.uses) != 1 || !c.substitutes(b, nil) {
		return false
	}
	return slices.Contains(c.home.Earlier(c.fn.Body, b.uses[0]).reads, c.variableOf(a))
}

func (c *callInlining) variableOf(g given) *Variable {
	if ref := c.home.Ref(g.uses[0]); ref != nil {
		return ref.Variable
	}
	return nil
}

package graph

import (
	"slices"

	"codeintel/internal/facts"
)

// meaning finds what an expression names. A variable is itself, not its content.
func (v *View) meaning(f *File, id facts.ExprID) Values {
	if id == 0 {
		return Unknown
	}
	return v.exprs.get(v.resolved, exprKey{f, id}, func() Values { return v.evaluate(f, f.Exprs[id]) })
}

// content finds what an expression holds.
func (v *View) content(f *File, id facts.ExprID) Values { return v.read(v.meaning(f, id)) }

func (v *View) evaluate(f *File, x facts.Expr) Values {
	switch x.Op {
	case facts.Builtin:
		return Foreign
	case facts.Free:
		return v.free(f, f.Names[x.N])
	case facts.Injected:
		return f.family.rules.Injected(v.resolver(f), f, f.Names[x.N])
	case facts.Defined:
		return v.defined(Node{f, facts.DefID(x.N)})
	case facts.Imported:
		return v.imported(f, f.Imports[x.N])
	case facts.Self, facts.Super:
		return v.receiver(Node{f, facts.DefID(x.N)}, x.Op == facts.Super)
	case facts.Member:
		return v.memberOrGuess(f, v.meaning(f, x.X), f.Names[x.N])
	case facts.Scoped:
		return v.scoped(f, x)
	case facts.Result:
		return v.content(f, x.X).prefer(isRuntime).Each(func(callee Value) Values { return v.result(f, callee) })
	case facts.Instance:
		return v.instantiate(v.meaning(f, x.X))
	case facts.Collection:
		return holding(collection, v.content(f, x.X))
	case facts.Returning:
		return holding(function, v.content(f, x.X))
	case facts.Tuple:
		first, rest := v.content(f, x.X), v.meaning(f, facts.ExprID(x.N))
		return Values{{shape: tuple, inner: &first, rest: &rest}}
	case facts.Element:
		return v.content(f, x.X).Each(func(of Value) Values { return v.element(f, of) })
	case facts.Part:
		return v.content(f, x.X).Each(func(of Value) Values { return v.part(f, of, x.N) })
	case facts.Guess:
		return v.meaning(f, x.X).Guess()
	case facts.Either:
		return v.meaning(f, x.X).With(v.meaning(f, facts.ExprID(x.N)))
	}
	return Unknown
}

// isRuntime is false for an interface or alias, which may share a value's name.
func isRuntime(x Value) bool {
	return x.shape != definition || x.node.Kind() != facts.Interface && x.node.Kind() != facts.Alias
}

func isType(x Value) bool { return x.shape == definition && x.node.Kind().IsType() }

// read replaces each variable, field and getter by what it holds.
func (v *View) read(vs Values) Values {
	return vs.Each(func(x Value) Values {
		if x.shape == namespace && x.Module.family.ModuleValues {
			if whole := v.export(x.Module, facts.WholeModule); whole.Known() && !whole.has(namespace) {
				return v.read(whole).With(Values{x})
			}
		}
		if x.shape != definition || !x.node.Kind().IsValue() && !x.node.Is(facts.Getter) {
			return Values{x}
		}
		if v.isObject(x.node) {
			return Values{{shape: instance, node: x.node}}
		}
		return v.typeOf(x)
	})
}

// isObject reports whether a variable has members of its own, from an object
// literal or from methods that are assigned to it.
func (v *View) isObject(n Node) bool {
	d := n.Def()
	if !d.Kind.IsValue() || !n.file.family.Objects {
		return false
	}
	mayHaveMembers := len(n.file.childrenOf(n.id)) > 0 || len(v.attached[d.Name]) > 0
	return len(d.Bases) > 0 || mayHaveMembers && len(v.table(n).members) > 0
}

// typeOf is what a variable holds or a function returns.
func (v *View) typeOf(x Value) Values {
	f, id := x.node.file, x.node.Def().Type
	if id != 0 && f.Exprs[id].Op == facts.Self && x.receiver.file != nil {
		return Values{{shape: instance, node: x.receiver}}
	}
	return v.held.get(v.resolved, x.node, func() Values { return v.content(f, id) }).Or(Unknown)
}

func (v *View) result(f *File, callee Value) Values {
	switch callee.shape {
	case function:
		return *callee.inner
	case definition:
		if callee.node.Kind().IsType() {
			return Values{{shape: instance, node: callee.node}}
		}
		return v.typeOf(callee)
	case instance:
		return v.underlying(callee, f.family.CallMethod, func(x Value) Values { return v.result(f, x) })
	case foreign, opaque:
		if f.family.Closed {
			return Foreign
		}
		return Opaque
	case namespace:
		return nil
	}
	return Unknown
}

// underlying applies step to what an alias stands for. For an instance of a
// class it gives what the special method returns.
func (v *View) underlying(x Value, special string, step func(Value) Values) Values {
	if x.node.Kind() != facts.Alias {
		return v.memberOf(x.node, special).Each(func(m Value) Values {
			if m.shape != definition {
				return Opaque
			}
			return v.typeOf(m)
		}).Or(Unknown)
	}
	return v.aliased(x.node).Each(func(target Value) Values {
		if target.shape == instance && target.node.Kind() == facts.Alias {
			return Unknown
		}
		return step(target)
	})
}

// aliased follows an alias, and any aliases behind it.
func (v *View) aliased(alias Node) Values {
	return v.aliases.get(v.resolved, alias, func() Values {
		return v.content(alias.file, alias.Def().Type).Each(func(x Value) Values {
			if x.shape == instance && x.node.Kind() == facts.Alias {
				return v.aliased(x.node)
			}
			return Values{x}
		})
	}).Or(Unknown)
}

func (v *View) instantiate(types Values) Values {
	if !slices.ContainsFunc(types, isType) {
		types = v.read(types)
	}
	return types.prefer(isType).Each(func(t Value) Values {
		switch {
		case t.shape == definition && (isType(t) || t.node.Kind() == facts.Module || t.node.Kind() == facts.Function):
			return Values{{shape: instance, node: t.node}}
		case t.shape == foreign:
			return Foreign
		case t.shape == namespace:
			return nil
		}
		return Unknown
	})
}

func (v *View) element(f *File, of Value) Values {
	switch of.shape {
	case collection:
		return *of.inner
	case tuple:
		return of.inner.With(of.rest.Each(func(rest Value) Values { return v.element(f, rest) })).Guess()
	case instance:
		found := v.underlying(of, f.family.IndexMethod, func(x Value) Values { return v.element(f, x) })
		if of.node.Kind() != facts.Alias {
			return found.Guess() // a loop may give other things than an index does
		}
		return found
	case foreign, opaque:
		return v.result(f, of)
	}
	return Unknown
}

func (v *View) part(f *File, of Value, index int32) Values {
	switch {
	case of.shape != tuple:
		return v.element(f, of)
	case index == 0:
		return *of.inner
	}
	return of.rest.Each(func(rest Value) Values { return v.part(f, rest, index-1) })
}

// defined is a definition together with those of its name beside it.
func (v *View) defined(n Node) Values {
	var same []Node
	for _, other := range v.defsIn(n.file, n.Def().Name) {
		d := other.Def()
		isBeside := d.Parent == n.Def().Parent && d.Owner == "" && d.Kind != facts.Method
		if other == n || isBeside && !other.Is(facts.Local) && !n.Is(facts.Local) {
			same = append(same, other)
		}
	}
	if n.file.family.Prototypes && (n.Is(facts.Bodiless) || n.Kind() == facts.Module) {
		return v.free(n.file, n.Def().Name).Or(Definitions(same))
	}
	return Distinct(same)
}

func (v *View) receiver(in Node, asBases bool) (result Values) {
	types := []Node{in}
	if in.Kind().IsCallable() || in.Kind() == facts.Extension {
		types = v.ownersOf(in)
	}
	for _, t := range types {
		x := Value{shape: instance, node: t, guessed: len(types) > 1 && in.file.family.Reopens < NamespacesOnly}
		if asBases {
			x.shape = inherited
		}
		result = append(result, x)
	}
	return result.Or(Unknown)
}

// scoped looks a bare name up in the receiver, the types around it and the file.
func (v *View) scoped(f *File, x facts.Expr) Values {
	name := f.Names[x.N]
	for in := (Node{f, facts.DefID(f.Exprs[x.X].N)}); !in.IsFile(); in = in.Parent() {
		if in.Kind().IsCallable() && in.Def().Owner == "" || in.Kind().IsValue() || in.Kind() == facts.Test {
			continue
		}
		found := v.receiver(in, false).Each(func(self Value) Values {
			if self.shape != instance || self.node.Def().Name == name {
				return nil // a constructor has its class's name, and is not what that means
			}
			return v.member(self, name)
		})
		if found.Known() {
			return found
		}
	}
	return v.inFile(f, name)
}

// inFile is what a name means at the top level of a file.
func (v *View) inFile(f *File, name string) Values {
	if own := v.topLevel(f, name); len(own) > 0 {
		return v.defined(own[0])
	}
	return v.resolver(f).BoundByImport(f, name).Or(v.free(f, name))
}

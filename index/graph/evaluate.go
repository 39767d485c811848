package graph

import (
	"path"
	"slices"

	"codeintel/internal/facts"
)

// meaning finds what an expression names. A variable is itself, not its content.
func (v *View) meaning(f *file, id facts.ExprID) values {
	if id == 0 {
		return unknownValue
	}
	return v.exprs.get(v.resolved, exprKey{f, id}, func() values { return v.evaluate(f, f.Exprs[id]) })
}

// content finds what an expression holds.
func (v *View) content(f *file, id facts.ExprID) values { return v.read(v.meaning(f, id)) }

func (v *View) evaluate(f *file, x facts.Expr) values {
	switch x.Op {
	case facts.Builtin:
		return foreignValue
	case facts.Free:
		return v.free(f, f.Names[x.N])
	case facts.Injected:
		return v.fixture(f, f.Names[x.N])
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
		return v.content(f, x.X).prefer(isRuntime).each(func(callee value) values { return v.result(f, callee) })
	case facts.Instance:
		return v.instantiate(v.meaning(f, x.X))
	case facts.Collection:
		return holding(collection, v.content(f, x.X))
	case facts.Returning:
		return holding(function, v.content(f, x.X))
	case facts.Tuple:
		first, rest := v.content(f, x.X), v.meaning(f, facts.ExprID(x.N))
		return values{{shape: tuple, inner: &first, rest: &rest}}
	case facts.Element:
		return v.content(f, x.X).each(func(of value) values { return v.element(f, of) })
	case facts.Part:
		return v.content(f, x.X).each(func(of value) values { return v.part(f, of, x.N) })
	case facts.Guess:
		return v.meaning(f, x.X).guess()
	case facts.Either:
		return v.meaning(f, x.X).with(v.meaning(f, facts.ExprID(x.N)))
	}
	return unknownValue
}

// isRuntime is false for an interface or alias, which may share a value's name.
func isRuntime(x value) bool {
	return x.shape != definition || x.node.kind() != facts.Interface && x.node.kind() != facts.Alias
}

func isType(x value) bool { return x.shape == definition && x.node.kind().IsType() }

// read replaces each variable, field and getter by what it holds.
func (v *View) read(vs values) values {
	return vs.each(func(x value) values {
		if x.shape == namespace && x.module.family == ecmascript {
			if whole := v.export(x.module, wholeModule); whole.known() && !whole.has(namespace) {
				return v.read(whole).with(values{x})
			}
		}
		if x.shape != definition || !x.node.kind().IsValue() && !x.node.is(facts.Getter) {
			return values{x}
		}
		if v.isObject(x.node) {
			return values{{shape: instance, node: x.node}}
		}
		return v.typeOf(x)
	})
}

// isObject reports whether a variable has members of its own, from an object
// literal or from methods that are assigned to it.
func (v *View) isObject(n Node) bool {
	d := n.Def()
	return d.Kind.IsValue() && n.file.family == ecmascript &&
		(len(d.Bases) > 0 || (len(n.file.childrenOf(n.id)) > 0 || len(v.attached[d.Name]) > 0) && len(v.table(n).members) > 0)
}

// typeOf is what a variable holds or a function returns.
func (v *View) typeOf(x value) values {
	f, id := x.node.file, x.node.Def().Type
	if id != 0 && f.Exprs[id].Op == facts.Self && x.receiver.file != nil {
		return values{{shape: instance, node: x.receiver}}
	}
	return v.held.get(v.resolved, x.node, func() values { return v.content(f, id) }).or(unknownValue)
}

func (v *View) result(f *file, callee value) values {
	switch callee.shape {
	case function:
		return *callee.inner
	case definition:
		if callee.node.kind().IsType() {
			return values{{shape: instance, node: callee.node}}
		}
		return v.typeOf(callee)
	case instance:
		return v.underlying(callee, "__call__", func(x value) values { return v.result(f, x) })
	case foreign, opaque:
		if f.family.closed {
			return foreignValue
		}
		return opaqueValue
	case namespace:
		return nil
	}
	return unknownValue
}

// underlying applies step to what an alias stands for. For an instance of a
// class it gives what the special method returns.
func (v *View) underlying(x value, special string, step func(value) values) values {
	if x.node.kind() != facts.Alias {
		return v.memberOf(x.node, special).each(func(m value) values {
			if m.shape != definition {
				return opaqueValue
			}
			return v.typeOf(m)
		}).or(unknownValue)
	}
	return v.aliased(x.node).each(func(target value) values {
		if target.shape == instance && target.node.kind() == facts.Alias {
			return unknownValue
		}
		return step(target)
	})
}

// aliased follows an alias, and any aliases behind it.
func (v *View) aliased(alias Node) values {
	return v.aliases.get(v.resolved, alias, func() values {
		return v.content(alias.file, alias.Def().Type).each(func(x value) values {
			if x.shape == instance && x.node.kind() == facts.Alias {
				return v.aliased(x.node)
			}
			return values{x}
		})
	}).or(unknownValue)
}

func (v *View) instantiate(types values) values {
	if !slices.ContainsFunc(types, isType) {
		types = v.read(types)
	}
	return types.prefer(isType).each(func(t value) values {
		switch {
		case t.shape == definition && (isType(t) || t.node.kind() == facts.Module || t.node.kind() == facts.Function):
			return values{{shape: instance, node: t.node}}
		case t.shape == foreign:
			return foreignValue
		case t.shape == namespace:
			return nil
		}
		return unknownValue
	})
}

func (v *View) element(f *file, of value) values {
	switch of.shape {
	case collection:
		return *of.inner
	case tuple:
		return of.inner.with(of.rest.each(func(rest value) values { return v.element(f, rest) })).guess()
	case instance:
		found := v.underlying(of, "__getitem__", func(x value) values { return v.element(f, x) })
		if of.node.kind() != facts.Alias {
			return found.guess() // a loop may give other things than an index does
		}
		return found
	case foreign, opaque:
		return v.result(f, of)
	}
	return unknownValue
}

func (v *View) part(f *file, of value, index int32) values {
	switch {
	case of.shape != tuple:
		return v.element(f, of)
	case index == 0:
		return *of.inner
	}
	return of.rest.each(func(rest value) values { return v.part(f, rest, index-1) })
}

// defined is a definition together with those of its name beside it.
func (v *View) defined(n Node) values {
	var same []Node
	for _, other := range v.defsIn(n.file, n.Def().Name) {
		if d := other.Def(); other == n || d.Parent == n.Def().Parent && d.Owner == "" && d.Kind != facts.Method && !other.is(facts.Local) && !n.is(facts.Local) {
			same = append(same, other)
		}
	}
	if n.file.family == clike && (n.is(facts.Bodiless) || n.kind() == facts.Module) {
		return v.free(n.file, n.Def().Name).or(definitions(same))
	}
	return distinct(same)
}

func (v *View) receiver(in Node, asBases bool) (result values) {
	types := []Node{in}
	if in.kind().IsCallable() || in.kind() == facts.Extension {
		types = v.ownersOf(in)
	}
	for _, t := range types {
		x := value{shape: instance, node: t, guessed: len(types) > 1 && !in.file.family.reopens}
		if asBases {
			x.shape = inherited
		}
		result = append(result, x)
	}
	return result.or(unknownValue)
}

// scoped looks a bare name up in the receiver, the types around it and the file.
func (v *View) scoped(f *file, x facts.Expr) values {
	name := f.Names[x.N]
	for in := (Node{f, facts.DefID(f.Exprs[x.X].N)}); !in.IsFile(); in = in.Parent() {
		if in.kind().IsCallable() && in.Def().Owner == "" || in.kind().IsValue() || in.kind() == facts.Test {
			continue
		}
		found := v.receiver(in, false).each(func(self value) values {
			if self.shape != instance || self.node.Def().Name == name {
				return nil // a constructor has its class's name, and is not what that means
			}
			return v.member(self, name)
		})
		if found.known() {
			return found
		}
	}
	return v.inFile(f, name)
}

// inFile is what a name means at the top level of a file.
func (v *View) inFile(f *file, name string) values {
	if own := v.topLevel(f, name); len(own) > 0 {
		return v.defined(own[0])
	}
	return v.boundByImport(f, name).or(v.free(f, name))
}

// fixture finds a pytest fixture in a file or the nearest conftest.py that has it.
func (v *View) fixture(f *file, name string) values {
	if own := v.topLevel(f, name); len(own) > 0 {
		return definitions(own)
	}
	for folder := range upward(f.folder) {
		if conftest := v.files[path.Join(folder, "conftest.py")]; conftest != nil {
			if found := v.export(module{family: python, path: conftest.path}, name); found.known() {
				return found
			}
		}
	}
	return unknownValue
}

// upward visits a folder and each one above it, ending with the root, ".".
func upward(folder string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for at := folder; yield(at) && at != "." && at != "/"; at = path.Dir(at) {
		}
	}
}

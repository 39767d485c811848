package reshape

import (
	"fmt"
	"slices"
	"strings"

	"codeintel/internal/names"
)

// Scaffold prepares a selection for a server, and returns the range to ask about. A server may look for later
// reads only further down, and take a lone statement for an expression. So a read of each variable that it must
// hand back is put below the range, and one more statement into it.
func (d *Draft) Scaffold(s Selection) (start, end Offset) {
	f, last := s.File, s.Statements[len(s.Statements)-1]
	start, end = s.Statements[0].Start, last.End
	if f.Lang.Scaffold == "" {
		return start, end
	}
	p := f.Patch()
	if len(s.Statements) == 1 {
		p.InsertBefore(start, fmt.Sprintf(f.Lang.Scaffold, "0"))
	}
	for _, v := range s.Outer() {
		if s.Writes(v) && s.IsLive(v) && v.Scope != f.Tree && f.Lookup(v.Name, last) == v &&
			f.Lang.Effects(f, last)&Exits == 0 {
			p.InsertAfter(last, fmt.Sprintf(f.Lang.Scaffold, v.Name))
		}
	}
	d.Apply(p)
	_, token := d.At(Place{f.Path, last.End - 1})
	return start, token.End
}

// Unscaffold takes out what Scaffold has put in, wherever the server has moved it.
func (d *Draft) Unscaffold(path string) {
	f := d.File(path)
	marker, _, _ := strings.Cut(f.Lang.Scaffold, "%s")
	if marker == "" {
		return
	}
	p, content := f.Patch(), f.Text.String()
	for from := 0; strings.Contains(content[from:], marker); {
		at := from + strings.Index(content[from:], marker)
		statement := f.StatementOf(f.Tree.At(Offset(at)))
		p.Set(Offset(len(strings.TrimRight(content[:at], " \t\r\n;"))), statement.End, "")
		from = int(statement.End)
	}
	d.Apply(p)
}

// Extracted finds the function of some name that a server has made, and the name in its call.
func (d *Draft) Extracted(f *File, name string) (made Function, call *Node) {
	for _, token := range names.Tokens(f.Tree) {
		if token.Text() != name {
			continue
		}
		if fn, declares := f.Lang.Function(f, token); declares {
			made = fn
		} else if _, usage := f.Lang.Call(d, f, token, Function{}); usage == Called {
			call = token
		}
	}
	return made, call
}

// SeparateResults renames the variables that a server has made up to take the call's results, where one has
// the name of a variable that the selection leaves alone. It would overwrite or hide that.
func (d *Draft) SeparateResults(s Selection, name string) {
	f := d.File(s.File.Path)
	_, call := d.Extracted(f, name)
	if call == nil {
		return
	}
	statement, p := f.StatementOf(call), f.Patch()
	siblings := f.Statements(statement.Parent)
	test := names.Nth(siblings, slices.Index(siblings, statement)+1) // which returns them, if they tell it to
	for _, result := range f.Refs(statement) {
		v := s.File.Lookup(result.Variable.Name, s.Statements[0])
		if result.Scope == nil || v.Scope == nil || s.mayGive(v.Name) {
			continue
		}
		free := f.FreeName(f.FunctionOf(call), v.Name)
		for _, ref := range append(f.Refs(test), result) {
			if ref.Variable == result.Variable {
				p.Replace(ref.Node, free)
			}
		}
	}
	d.Apply(p)
}

// mayGive reports whether the selection gives a value to a variable of some name that outlives it.
func (s Selection) mayGive(name string) bool {
	return slices.ContainsFunc(s.Outer(), func(v *Variable) bool { return v.Name == name && s.Writes(v) })
}

// CheckExtracted holds a function that a server has made of a selection to what the selection did.
func (d *Draft) CheckExtracted(s Selection, name string) {
	before, after := s.File, d.File(s.File.Path)
	made, call := d.Extracted(after, name)
	if made.Node == nil || call == nil {
		d.Flag(Behaviour, before, s.Statements[0], "the server's edit has no function and call that could be checked")
		return
	}
	parameterFor := func(v *Variable) int {
		return slices.IndexFunc(made.Parameters, func(p Parameter) bool { return p.Name == v.Name })
	}
	isCopied := func(v *Variable) bool { // it is still shared if the function takes it from around itself
		return slices.ContainsFunc(after.Variables(made.Node), func(o *Variable) bool {
			return o.Name == v.Name && o.Scope != nil && Holds(o.Scope, made.Node)
		})
	}
	d.FlagSharing(s, isCopied)
	for _, v := range s.Outer() {
		if !isCopied(v) || !s.IsLive(v) || s.getsBack(after, call, made, v) {
			continue
		}
		for _, ref := range v.Where(func(ref *Ref) bool { return s.Holds(ref.Node) }) {
			i := parameterFor(v)
			if ref.Writes || i >= 0 && before.Lang.Copies != nil && before.Lang.Copies(d, before, ref, made.Parameters[i]) {
				d.Flag(Behaviour, before, ref.Node, "this may now change a copy of %s, which later code does not get", v.Name)
				break
			}
		}
	}
}

// IsLive reports whether anything may read a variable after the selection.
func (s Selection) IsLive(v *Variable) bool {
	isDeclared := s.Holds(v.Refs[0].Node) && v.Refs[0].Scope != nil
	return v.Any(func(ref *Ref) bool { return ref.Reads && s.follows(ref) }) ||
		!isDeclared && (s.isCarriedOver(v) || Holds(v.Refs[0].Node, s.Function().Child("result")))
}

// isCarriedOver reports whether the selection runs again with the same variable.
func (s Selection) isCarriedOver(v *Variable) bool {
	return s.LoopWith(v) != nil || !Holds(v.Scope, s.Function())
}

// getsBack reports whether the code that replaces a selection gives a variable a value, or ends its function.
func (s Selection) getsBack(after *File, call *Node, made Function, v *Variable) bool {
	remaining := len(v.Where(func(ref *Ref) bool { return ref.Writes && !s.Holds(ref.Node) }))
	now := after.Lookup(v.Name, call)
	for _, ref := range after.Refs(after.StatementOf(call)) {
		if ref.Writes && ref.Variable.Name == v.Name {
			now = ref.Variable
		}
	}
	writes := now.Where(func(ref *Ref) bool { return ref.Writes && !Holds(ref.Node, made.Node) })
	isShadow := remaining > 0 && len(writes) == 1
	return len(writes) > remaining && !isShadow
}

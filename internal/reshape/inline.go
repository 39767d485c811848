package reshape

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"codeintel/internal/names"
)

// inlining is what a variable's and a function's have in common.
type inlining struct {
	*Draft
	home    *File
	name    *Node
	modules Modules
	// cargo has what each other file needs for the code.
	cargo map[string]Cargo
}

func newInlining(d *Draft, home *File, name *Node) *inlining {
	return &inlining{Draft: d, home: home, name: name, modules: home.Lang.Modules(d, home), cargo: map[string]Cargo{}}
}

// copyFor starts a copy of some code for a place, at which its variables must mean what they do now.
func (in *inlining) copyFor(code []*Node, f *File, place *Node) (*Patch, error) {
	p := in.home.Patch()
	for _, v := range in.home.Variables(code...) {
		if v.Scope != nil && v.IsLocal() && Holds(v.Scope, code...) || in.isOwn(v) {
			continue
		}
		there := f.Lookup(v.Name, place)
		if there.IsLocal() != v.IsLocal() || v.IsLocal() && in.PlaceOf(f, there.Scope) != in.PlaceOf(in.home, v.Scope) {
			return nil, in.Refuse(f, place, "%s means something else here; rename one of them first", v.Name)
		}
		if f.Path != in.home.Path && v.Scope != nil && in.home.IsShared(v) && !f.Lang.Packaged {
			return nil, in.Refuse(f, place, "%s gets other values in %s, which an import of it would not follow; "+
				"keep %s", v.Name, in.Name(in.home.Path), in.name.Text())
		}
	}
	if f.Path == in.home.Path {
		return p, nil
	}
	var err error
	in.cargo[f.Path], err = in.Carry(in.modules, p, code, f.Path)
	return p, err
}

// isOwn reports whether a variable belongs to the function that is inlined.
func (in *inlining) isOwn(v *Variable) bool {
	fn, declares := in.home.Lang.Function(in.home, in.name)
	return declares && v.IsLocal() && Holds(v.Scope, fn.Node)
}

// reference is all of an expression that ends in a name, such as the name after its module.
func reference(f *File, name *Node) *Node {
	if f.Ref(name) == nil && name.End == name.Parent.End && name.Start > name.Parent.Start {
		return name.Parent
	}
	return name
}

// isImport reports whether a use lies in an import, which goes once it is unused.
func (in *inlining) isImport(f *File, use *Node) (bool, error) {
	for _, imported := range in.modules.Imports(f) {
		if imported.Item != nil && Holds(use, imported.Item) && imported.Offers {
			return true, in.Refuse(f, use, "this offers %s to other code; remove it first", in.name.Text())
		} else if imported.Item != nil && Holds(use, imported.Item) {
			return true, nil
		}
	}
	return false, nil
}

// finish removes the declaration, and mends the imports.
func (in *inlining) finish(uses []Place, remove func(p *Patch, name *Node) error) error {
	f, name := in.At(in.PlaceOf(in.home, in.name))
	p := f.Patch()
	if err := remove(p, name); err != nil {
		return err
	}
	in.Apply(p)
	for _, path := range slices.Sorted(maps.Keys(in.cargo)) {
		for _, v := range in.cargo[path].Staying {
			if err := in.modules.Export(in.home.Path, v.Name); err != nil {
				return err
			}
		}
		in.Import(in.modules, path, in.cargo[path].Imports...)
	}
	for _, use := range uses { // an import that was unused before would now fail
		f, name := in.At(use)
		all := in.modules.Imports(f)
		stale := slices.DeleteFunc(slices.Clone(all), func(o Import) bool {
			return o.Item == nil || !Holds(name, o.Item) || o.Name != in.name.Text()
		})
		p := f.Patch()
		p.Drop(all, stale)
		in.Apply(p)
	}
	for _, path := range in.Changed() {
		in.Prune(in.modules, path, nil)
	}
	return in.Err()
}

// FlagInput flags the assignment of a variable to which the file's caller may give another value.
func (d *Draft) FlagInput(f *File, name *Node) {
	if inputs, hasInputs := f.Rules.(names.Inputs); hasInputs {
		if why := inputs.SetFromOutside(f.File, name); why != "" {
			d.Flag(names.Convention, f, name, "%s", why)
		}
	}
}

// InlineVariable puts a variable's value in the place of each use, and removes it.
func InlineVariable(d *Draft, f *File, name *Node, uses []Place) error {
	ref := f.Ref(name)
	assignment, isAssigned := f.Lang.Assignment(f, name)
	if ref == nil || !isAssigned || HasErrors(assignment.Statement) {
		return d.Refuse(f, name, "%s is no function, nor a variable that a statement of its own gives a value; "+
			"inline it by hand", name.Text())
	}
	for _, other := range ref.Variable.Refs {
		if other != ref && (other.Writes || other.Modifies) {
			return d.Refuse(f, other.Node, "%s is changed here, so it has no one value; inline it by hand", name.Text())
		}
		uses = append(uses, d.PlaceOf(f, other.Node))
	}
	d.FlagInput(f, name)
	slices.SortFunc(uses, func(a, b Place) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.At, b.At)) })
	uses = slices.Compact(uses)
	in := &variableInlining{inlining: newInlining(d, f, name), Assignment: assignment, variable: ref.Variable}
	in.footprint = f.Footprint(assignment.Value)
	if in.footprint.Has(Computes) { // the result may be an object of its own, which a use changes
		in.footprint.computed = append(in.footprint.computed, ref.Variable)
	}
	patches := map[string]*Patch{}
	for _, place := range uses {
		user, use := d.At(place)
		if use == name || user.Lang != f.Lang {
			continue
		}
		patches[user.Path] = cmp.Or(patches[user.Path], user.Patch())
		if err := in.replace(patches[user.Path], use); err != nil {
			return err
		}
	}
	if in.count == 0 {
		return d.Refuse(f, name, "nothing uses %s; remove it with safe_delete", name.Text())
	}
	for _, path := range slices.Sorted(maps.Keys(patches)) {
		d.Apply(patches[path])
	}
	return in.finish(uses, func(p *Patch, name *Node) error {
		assignment, _ := p.File.Lang.Assignment(p.File, name)
		statement := assignment.Statement
		end, endsLine := p.File.LineEnd(statement.End)
		_, startsLine := p.File.IndentAt(statement.Start)
		switch comment := strings.TrimSpace(p.File.commentAfter(statement.End)); {
		case !ref.Variable.IsLocal():
			p.Delete(p.File.Extent(statement))
		case comment != "" && startsLine && endsLine:
			p.Set(statement.Start, end, comment)
		default:
			p.Remove(statement)
		}
		return nil
	})
}

type variableInlining struct {
	*inlining
	Assignment
	variable  *Variable
	footprint Footprint
	count     int
}

func (in *variableInlining) replace(p *Patch, use *Node) error {
	f := p.File
	if isImport, err := in.isImport(f, use); isImport {
		return err
	}
	place := reference(f, use)
	if ref := f.Ref(use); !f.Lang.IsExpression(place) || ref != nil && (ref.Writes || ref.Modifies) {
		return in.Refuse(f, use, "the value of %s cannot stand here; remove this use first", in.name.Text())
	}
	in.count++
	if err := in.checkTiming(f, place); err != nil {
		return err
	}
	if f.Lang.Misfit != nil && in.Convert == "" {
		if why := f.Lang.Misfit(in.Draft, f, in.Value, place); why != "" {
			return in.Refuse(f, use, "%s; keep %s", why, in.name.Text())
		}
	}
	source, err := in.copyFor([]*Node{in.Value}, f, place)
	if err != nil {
		return err
	}
	text, value := source.Indented(in.Value.Start, in.Value.End, f.Indent(place.Start)), in.Value
	if in.Convert != "" {
		text, value = in.Convert+"("+text+")", in.name
	}
	return in.Put(p, place, text, value)
}

// checkTiming makes sure that the value is the same at a use, and that it does there what it did.
func (in *variableInlining) checkTiming(f *File, use *Node) error {
	block, name := in.Statement.Parent, in.name.Text()
	if f.Lang.IsStatement(block) { // it is an entry of a group
		block = block.Parent
	}
	path := Path{Conditional: true, Deferred: true}
	if f == in.home {
		path = f.PathTo(block, use)
		follows := Holds(use, block) && use.Start >= in.Statement.End
		if !follows && (!path.Deferred || !Holds(use, block)) && in.variable.IsLocal() {
			return in.Refuse(f, use, "%s may have no value yet here; inline it by hand", name)
		}
	}
	between := in.between(f, block, use, path)
	switch once := in.count == 1 && !path.Repeats(); {
	case in.footprint.Acts() && (!once || path.Conditional || between.Has(Exits)):
		return in.Refuse(f, use, "the value of %s may have a side effect, and would no longer be computed exactly once; "+
			"keep the variable", name)
	case in.footprint.Has(Creates) && !once:
		return in.Refuse(f, use, "%s is one object, and would become a new one at each use; keep the variable", name)
	}
	for _, v := range in.footprint.reads {
		changesLater := v.Any(func(ref *Ref) bool {
			return (ref.Writes || ref.Modifies) && ref.Node.Start > in.Statement.End && len(v.Refs) > 1 && ref != v.Refs[0]
		})
		isOwn := v.Scope != nil && Holds(v.Scope, in.Value)
		if !isOwn && (slices.Contains(between.writes, v) || path.Deferred && changesLater) {
			return in.Refuse(f, use, "%s may have changed by the time that this runs; keep %s", v.Name, name)
		}
	}
	switch {
	case in.footprint.Conflicts(between) || path.Deferred && in.footprint.Has(Loads):
		in.Flag(Behaviour, f, use, "the value of %s is now computed here, after code that may affect it or be affected", name)
	case path.Guarded && in.footprint.Has(Loads):
		in.Flag(Behaviour, f, use, "the value of %s is now computed here, where a failure of it is handled", name)
	}
	return nil
}

// between sums up what may run after the assignment and before a use.
func (in *variableInlining) between(f *File, block, use *Node, path Path) Footprint {
	if f != in.home || !Holds(use, block) {
		return Footprint{}
	}
	passed := slices.DeleteFunc(Parts(block), func(n *Node) bool { return n.Start > in.Statement.Start })
	between := f.Earlier(block, use, passed...)
	if path.Loop != nil {
		between.add(f, path.Loop, 0)
	}
	return between
}

package pyreshape

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
	"codeintel/internal/root"
)

const gap = "\n\n\n"

func piecesOf(d *reshape.Draft, f *file, name *node) (pieces []reshape.Piece, err error) {
	ref := f.Ref(name)
	if ref == nil || ref.Scope != f.Tree {
		return nil, d.Refuse(f, name, "%s is not declared at the top of its file; move what holds it", name.Text())
	}
	for _, write := range ref.Variable.Refs {
		if write.Scope == nil || f.IsCaptured(write) {
			continue
		}
		statement := reshape.Top(write.Node)
		isOwn := statement.Is("expression_statement", "decorated_definition", "type_alias_statement")
		if !isOwn && !statement.Is(definitions...) {
			return nil, d.Refuse(f, write.Node, "%s has no statement of its own here; move it by hand", name.Text())
		}
		pieces = append(pieces, reshape.Piece{File: f, Node: statement, Extent: f.Extent(statement)})
		if docstring := docstringAfter(f, statement); docstring != nil {
			pieces = append(pieces, reshape.Piece{File: f, Node: docstring, Extent: f.Extent(docstring)})
		}
	}
	return pieces, nil
}

// docstringAfter is the string below an assignment, which documents it, or nil.
func docstringAfter(f *file, statement *node) *node {
	all := f.Statements(f.Tree)
	next := names.Nth(all, slices.Index(all, statement)+1)
	if statement.Is("expression_statement") && next.Is("expression_statement") && next.Children[0].Is("string") {
		return next
	}
	return nil
}

type mover struct {
	reshape.Importers
	modules *modules
	files   []*file
}

func move(m *reshape.Move) error {
	mods := m.From.Lang.Modules(m.Draft, m.From).(*modules)
	v := &mover{modules: mods, Importers: reshape.Importers{
		Move: m, Modules: mods, Exported: map[string]string{}, Kept: map[string]bool{},
	}}
	v.PassesOn, v.Selective = v.passesOn, m.To.Lookup("__all__", nil).Scope != nil
	for _, name := range m.Names {
		v.Exported[name.Text()] = name.Text()
	}
	if err := v.prepare(); err != nil {
		return err
	}
	p := m.From.Patch()
	var err error
	loggers, heading := v.loggers()
	if m.Cargo, err = m.Carry(mods, p, append(m.Code(m.From), loggers...), m.To.Path); err != nil {
		return err
	}
	v.respellInner(p)
	text := heading + m.Pack(p, gap)
	v.files = v.Files()
	if err := v.leave(); err != nil {
		return err
	}
	for _, f := range v.files {
		p := f.Patch()
		v.checkStrings(p)
		if err := v.Rewrite(p); err != nil {
			return err
		}
	}
	if err := v.arrive(text); err != nil {
		return err
	}
	v.checkOtherFiles()
	v.tidy()
	v.FlagLoading(actsOnLoad)
	return nil
}

// prepare refuses what cannot be moved, flags what depends on its place, and makes the new packages.
func (v *mover) prepare() error {
	stem := filepath.Base(stemOf(v.To.Path))
	if !dottedName.MatchString(stem) || strings.Contains(stem, ".") || v.From.Rules.Reserves(stem, false) {
		return v.Refuse(v.From, v.Names[0], "Python cannot import a module called %s; give another new_path", stem)
	}
	dir := filepath.Dir(v.To.Path)
	var missing []string
	for ; root.Under(v.Root(), dir) && !v.Exists(dir); dir = filepath.Dir(dir) {
		missing = append(missing, dir)
	}
	if v.modules.isPackage(dir) || v.modules.isPackage(filepath.Dir(v.From.Path)) {
		for _, dir := range missing {
			if marker := filepath.Join(dir, packageMarker); marker != v.To.Path {
				v.Create(marker)
			}
		}
	}
	if !v.Exists(v.To.Path) && v.modules.isStandard(stem) && !v.modules.isPackage(filepath.Dir(v.To.Path)) {
		return v.Refuse(v.From, v.Names[0],
			"a module called %s would hide the standard library's; give another new_path", stem)
	}
	if !v.Exists(v.To.Path) {
		v.Create(v.To.Path) // so that imports of it are known to be the project's own
	}
	for _, ref := range v.From.Refs(v.Code(v.From)...) {
		changesFolder := filepath.Dir(v.From.Path) != filepath.Dir(v.To.Path)
		if names.Reads(ref.Node, "__name__", "globals") || changesFolder && names.Reads(ref.Node, "__file__", "__package__") {
			v.Flag(names.Reflection, v.From, ref.Node, "this depends on the module that it stands in")
		}
		v.FlagInput(v.From, ref.Node)
	}
	return cmp.Or(v.CheckNamed(), v.CheckSharing())
}

// respellInner mends the imports within the moved code.
func (v *mover) respellInner(p *reshape.Patch) {
	for _, imported := range v.modules.Imports(v.From) {
		if imported.Source != nil && reshape.Holds(imported.Statement, v.Code(v.From)...) {
			p.Replace(imported.Source, v.modules.Respell(v.From, imported, v.To.Path).Module)
		}
	}
}

// leave takes the code out of its file, which imports what it still uses or offers.
func (v *mover) leave() error {
	f, p := v.From, v.From.Patch()
	var wanted []reshape.Import
	var unlisted []*node
	for _, name := range v.Names {
		uses := slices.DeleteFunc(v.modules.Uses(f, reshape.Import{Local: name.Text()}), func(n *node) bool {
			return reshape.Holds(n, v.Code(f)...)
		})
		onlyListed := !slices.ContainsFunc(uses, func(n *node) bool { return !isListed(n) })
		switch {
		case len(uses) == 0:
		case onlyListed && len(v.Cargo.Staying) > 0: // to import it would make a cycle
			unlisted = append(unlisted, uses[0].Parent)
			v.Flag(names.Convention, f, uses[0], "%s is no longer offered here, to code outside the project", name.Text())
		default:
			v.Kept[name.Text()] = true
			imported := v.modules.ImportOf(v.To, f.Ref(name).Variable, f.Path)
			wanted = append(wanted, imported)
			if onlyListed {
				v.Notes = append(v.Notes, v.Name(f.Path)+" imports "+name.Text()+", since its __all__ still offers that")
			}
		}
	}
	unlist(p, unlisted)
	v.Cut(p)
	v.Apply(p)
	v.Import(v.modules, f.Path, wanted...)
	v.Prune(v.modules, f.Path, func(o reshape.Import) bool { return o.Module == future || v.isTakenFromSource(o) })
	return nil
}

// isTakenFromSource reports whether other code may get one of the old file's imports from it.
func (v *mover) isTakenFromSource(own reshape.Import) bool {
	return slices.ContainsFunc(v.files, func(f *file) bool {
		if !names.Spells(f.Text.String(), own.Local) {
			return false
		}
		return slices.ContainsFunc(v.modules.Imports(f), func(o reshape.Import) bool {
			isNamed := o.Name == own.Local || o.Name == reshape.Everything && f.Lookup(own.Local, nil).Scope == nil
			return isNamed && v.modules.Target(f, o) == v.From.Path ||
				slices.ContainsFunc(v.modules.Accesses(f, o, v.From.Path), func(a reshape.Access) bool {
					return a.Name.Text() == own.Local
				})
		})
	})
}

func (v *mover) passesOn(f *file, _ reshape.Import, name string) bool {
	if strings.HasPrefix(name, "_") {
		return false
	}
	return filepath.Base(f.Path) == packageMarker || slices.ContainsFunc(v.files, func(other *file) bool {
		return names.Spells(other.Text.String(), name) &&
			slices.ContainsFunc(v.modules.Imports(other), func(o reshape.Import) bool {
				return v.modules.Target(other, o) == f.Path || len(v.modules.Accesses(other, o, f.Path)) > 0
			})
	})
}

// arrive puts the code into its new file.
func (v *mover) arrive(text string) error {
	if !slices.Contains(v.files, v.To) {
		if err := v.Rewrite(v.To.Patch()); err != nil {
			return err
		}
	}
	var last *node
	for _, statement := range v.File(v.To.Path).Tree.All("if_statement") {
		if strings.Contains(statement.Child("condition").Text(), "__name__") {
			last = statement
		}
	}
	before, err := v.Landing(last)
	if err != nil {
		return err
	}
	if entries := v.listed(); len(entries) > 0 && !v.Exists(v.To.Path) {
		text = "__all__ = " + spellList(listOf(v.From), entries) + gap + text
	}
	v.Paste(text, gap, before)
	v.list()
	for _, imported := range v.modules.Imports(v.From) {
		if imported.Module == future && !v.Exists(v.To.Path) {
			v.Import(v.modules, v.To.Path, imported)
		}
	}
	v.Import(v.modules, v.To.Path, v.Cargo.Imports...)
	v.Prune(v.modules, v.To.Path, nil)
	return nil
}

// tidy removes the blocks for a checker that have lost their last import.
func (v *mover) tidy() {
	for _, path := range v.Changed() {
		p := v.File(path).Patch()
		for _, statement := range p.File.Tree.All("if_statement") {
			isEmpty := isTypeChecking(statement) && statement.Child("consequence").Text() == "pass"
			if isEmpty && statement.Child("alternative") == nil &&
				!strings.Contains(v.Original(path).Text.String(), statement.Text()) {
				p.Remove(statement)
			}
		}
		if len(p.Edits) > 0 {
			v.Apply(p)
			v.Prune(v.modules, path, nil)
		}
	}
}

package goreshape

import (
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/reshape"
)

// importOf is how a file can import the package in a folder: as it does already, or under a name that is free.
func (v *mover) importOf(f *file, dir, name string, code ...*node) reshape.Import {
	wanted := reshape.Import{Module: v.modules.importPath(dir), Local: name}
	for _, has := range v.modules.Imports(f) {
		if has.Module == wanted.Module && has.Local != "_" && has.Local != "." {
			return has
		}
	}
	isTaken := func(name string) bool {
		return f.Mentions(f.Tree, name) || slices.ContainsFunc(code, func(n *node) bool { return v.From.Mentions(n, name) })
	}
	for n := 2; isTaken(wanted.Local); n++ {
		wanted.Local = name + strconv.Itoa(n)
	}
	if wanted.Local != name || name != path.Base(wanted.Module) {
		wanted.Form = formNamed
	}
	return wanted
}

// qualifyStaying makes the moved code of one file name what stays behind by its package.
func (v *mover) qualifyStaying(p *reshape.Patch) (imports []reshape.Import, err error) {
	f, home := p.File, packageOf(v.From)
	siblings := v.siblings(v.from, home)
	for _, ref := range f.Refs(v.Code(f)...) {
		name := ref.Variable.Name
		stays := slices.ContainsFunc(siblings, func(o *file) bool { return o.Lookup(name, nil).Scope != nil })
		switch {
		case ref.Variable.IsLocal() || v.moved[name] || !stays:
		case !token.IsExported(name) || home == "main":
			return nil, v.Refuse(f, ref.Node, "this uses %s, which another package cannot; move that too (symbols), "+
				"or export it first", name)
		default:
			imported := v.importOf(v.To, v.from, home, v.Code(v.From)...)
			p.Replace(ref.Node, imported.Local+"."+name)
			imports = append(imports, imported)
		}
	}
	return imports, nil
}

// rewriteUsers takes the code out, and makes each use name its new package.
func (v *mover) rewriteUsers() error {
	var paths []string
	for _, f := range v.sources() {
		paths = append(paths, f.Path)
	}
	if v.leaves {
		for _, name := range v.Names {
			paths = append(paths, v.Spelling(name.Text())...)
		}
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		p := v.Original(path).Patch()
		var imports []reshape.Import
		if v.leaves && p.File.Lang != nil {
			var err error
			if imports, err = v.requalify(p); err != nil {
				return err
			}
		}
		v.Cut(p)
		v.Apply(p)
		v.Import(v.modules, path, imports...)
		if path != v.To.Path {
			v.Prune(v.modules, path, nil)
		}
	}
	return nil
}

func (v *mover) requalify(p *reshape.Patch) (imports []reshape.Import, err error) {
	f, dir := p.File, filepath.Dir(p.File.Path)
	uses := map[*node]string{}
	for _, imported := range v.modules.Imports(f) {
		for _, access := range v.modules.Accesses(f, imported, v.From.Path) {
			uses[access.Whole] = access.Name.Text()
		}
	}
	if dir == v.from && packageOf(f) == packageOf(v.From) {
		for _, ref := range f.Refs(f.Tree) {
			if !ref.Variable.IsLocal() {
				uses[ref.Node] = ref.Variable.Name
			}
		}
		for _, place := range v.Uses { // only the server knows whether a key names a field
			if n := f.Tree.At(place.At); place.Path == f.Path && n.Is("identifier") && isFieldKey(n) && !v.isType(n.Text()) {
				uses[n] = n.Text()
			}
		}
	}
	var imported reshape.Import
	for _, use := range f.Tree.Find("identifier", "type_identifier", "selector_expression", "qualified_type") {
		name := uses[use]
		switch {
		case !v.moved[name] || reshape.Holds(use, v.Code(f)...):
		case dir == v.to && packageOf(f) == v.target && f.Lookup(name, use).IsLocal():
			return nil, v.Refuse(f, use, "%s means something else here; rename that first", name)
		case dir == v.to && packageOf(f) == v.target:
			p.Replace(use, name)
		case !token.IsExported(name) || v.target == "main":
			return nil, v.Refuse(f, use, "this could not use %s in the other package; export it first, or move this too", name)
		default:
			if imported.Module == "" {
				imported = v.importOf(f, v.to, v.target)
				imports = append(imports, imported)
			}
			p.Replace(use, imported.Local+"."+name)
		}
	}
	return imports, nil
}

func (v *mover) isType(name string) bool {
	return v.From.Lookup(name, nil).Any(func(ref *reshape.Ref) bool { return ref.Node.Is("type_identifier") })
}

// checkCycles refuses a move after which a package imports itself.
func (v *mover) checkCycles() error {
	if !v.leaves {
		return nil
	}
	var trail []string
	seen := map[string]bool{}
	var reaches func(dir, start string) bool
	reaches = func(dir, start string) bool {
		if seen[dir] {
			return dir == start
		}
		seen[dir], trail = true, append(trail, v.modules.importPath(dir))
		paths := v.Beside(dir)
		if dir == v.to {
			paths = append(paths, v.To.Path)
		}
		for _, path := range paths {
			f := v.File(path)
			if strings.HasSuffix(path, "_test.go") && (dir != start || strings.HasSuffix(packageOf(f), "_test")) {
				continue
			}
			for _, imported := range v.modules.Imports(f) {
				if next := v.modules.Target(f, imported); next != "" && reaches(next, start) {
					return true
				}
			}
		}
		trail = trail[:len(trail)-1]
		return false
	}
	for _, start := range []string{v.to, v.from} {
		clear(seen)
		if reaches(start, start) {
			return model.Problemf(model.Unsupported, "the move would make a cycle of imports (%s → %s); "+
				"move what it needs too (symbols), or choose another package", strings.Join(trail, " → "), trail[0])
		}
	}
	return nil
}

package graph

import (
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

func rustModule(name string) values {
	if name == "" {
		return nil
	}
	return moduleValue(module{family: rust, path: name})
}

// isCrateRoot reports whether Cargo would start a crate at the file.
func isCrateRoot(f *file) bool {
	return slices.Contains([]string{"lib.rs", "main.rs", "build.rs"}, path.Base(f.path)) ||
		slices.Contains([]string{"tests", "examples", "benches", "bin"}, path.Base(f.folder)) && path.Base(f.path) != "mod.rs"
}

// childModule finds the file of a module that f declares.
func (v *View) childModule(f *file, name string) values {
	folder := strings.TrimSuffix(f.path, ".rs")
	if isCrateRoot(f) || path.Base(f.path) == "mod.rs" {
		folder = f.folder
	}
	if child := v.firstFile(path.Join(folder, name), ".rs", "/mod.rs"); child != f.path {
		return rustModule(child)
	}
	return nil
}

func (v *View) locateRust(f *file, imported facts.Import) values {
	segments := strings.Split(imported.Module, ".")
	inline := slices.ContainsFunc(f.Defs, func(d facts.Def) bool {
		return d.Kind == facts.Module && d.Line <= imported.Line && imported.Line <= d.EndLine
	})
	var found values
	switch first := segments[0]; {
	case first == "super" && inline:
		found = rustModule(f.path)
	case first == imported.Alias && imported.Name == "":
		found = v.childModule(f, first).or(v.crate(first))
	default:
		found = distinct(v.topLevel(f, first)).or(v.childModule(f, first)).or(v.rustPathStart(f, first))
		if len(found) == 0 && first != imported.Alias {
			found = v.export(module{family: rust, path: f.path}, first)
		}
	}
	for _, name := range segments[1:] {
		found = found.each(func(m value) values { return v.member(m, name) })
	}
	return found.or(foreignValue)
}

// rustPathStart is the module that a path keyword or a crate's name means in f.
func (v *View) rustPathStart(f *file, name string) values {
	switch name {
	case "self":
		return rustModule(f.path)
	case "super":
		folder := f.folder
		if path.Base(f.path) == "mod.rs" {
			folder = path.Dir(folder)
		}
		return rustModule(v.firstFile(folder, "/mod.rs", ".rs", "/lib.rs", "/main.rs"))
	case "crate":
		if isCrateRoot(f) {
			return rustModule(f.path)
		}
		for folder := range upward(f.folder) {
			if root := v.firstFile(folder, "/lib.rs", "/main.rs"); root != "" {
				return rustModule(root)
			}
		}
	}
	return v.crate(name)
}

func (v *View) crate(name string) values {
	for _, cargo := range v.manifestsOf("Cargo.toml") {
		if strings.ReplaceAll(cargo.setting(facts.PackageName), "-", "_") == name {
			return rustModule(v.firstFile(cargo.folder, "/src/lib.rs"))
		}
	}
	return nil
}

func (v *View) exportOfRust(m module, name string) values {
	f := v.files[m.path]
	if name == "super" {
		return v.rustPathStart(f, name)
	}
	if own := distinct(v.topLevel(f, name)); len(own) > 0 {
		return own.with(v.childModule(f, name))
	}
	if found := v.boundByImport(f, name).or(v.childModule(f, name)); len(found) > 0 {
		return found
	}
	return v.fromWildcards(f, name)
}

func (v *View) freeInRust(f *file, name string) values {
	if found := v.rustPathStart(f, name); found != nil {
		return found
	}
	// A macro is in scope by where it is declared, not by a path.
	return v.fromWildcards(f, name).or(distinct(filter(v.defs[name], func(n Node) bool {
		return n.file.family == rust && n.kind() == facts.Macro
	})).guess())
}

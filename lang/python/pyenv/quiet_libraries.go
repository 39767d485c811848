package pyenv

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// libraryClass is the class of a name that one of the file's imports from a library leads to, or nil.
func (r *quietReview) libraryClass(name string) *pythonClass {
	finder := r.finder()
	for _, dotted := range r.module(r.Path).importedNames() {
		if !r.isForeign(dotted) {
			continue
		}
		holder, _ := finder.resolver.locate(r.Path, dotted)
		if class := finder.class(cmp.Or(finder.resolver.find(r.Path, dotted), holder), name); class != nil {
			return class
		}
	}
	return nil
}

// makesLibrarysDictionary holds for the call of a library's TypedDict, which takes any key when it runs.
func (r *quietReview) makesLibrarysDictionary(call *syntax.Node) bool {
	class := r.calledClass(call)
	return class != nil && slices.Contains(class.bases, "TypedDict") && !r.environment.request.Root.Owns(class.path)
}

// inLibrarySubclass covers an attribute that a module which the file imports declares in a subclass,
// or that an object may have besides those of a library's protocol.
func inLibrarySubclass(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil || plainType.MatchString(unknown[2]) || isConstruction(r.receiver(d)) {
		return ruling{}
	}
	name, base := unknown[1], bareClass(unknown[2])
	if collection.MatchString(base) {
		return ruling{}
	}
	has := func(class *pythonClass) bool { return class.has(name) }
	isStream := strings.HasSuffix(base, "IO") && baseClass.MatchString(base)
	if isStream && slices.ContainsFunc(r.stubOf("_io").classes, has) {
		return ruling{unknowable: "some kinds of stream have it"}
	}
	paths := r.importedFilesWith(base, name)
	if capitalized.MatchString(base) && !r.isOwnClass(base) {
		declared := r.libraryClass(base)
		if declared != nil && slices.Contains(declared.bases, "Protocol") && r.isSpelledAgain(name) {
			return ruling{unknowable: base + " is only a protocol"}
		}
		if declared != nil {
			paths = append(paths, declared.path)
		}
	}
	for _, path := range paths {
		for _, class := range r.module(path).classes {
			if slices.Contains(class.bases, base) && has(class) {
				return ruling{unknowable: "its subclass " + class.name + " has it"}
			}
		}
	}
	return ruling{}
}

// inNamesake covers a library that is not installed, for which the checker took a file of the same package.
func inNamesake(r *quietReview, d model.Diagnostic) ruling {
	module, _ := failedImport(r.snapshot, d)
	if module == "" || r.environment.hasPackage(module) || r.finder().resolver.find(r.Path, "."+module) == "" {
		return ruling{}
	}
	if r.exists(filepath.Join(filepath.Dir(r.Path), "__init__.py")) && r.guardsImportOf(module) {
		return ruling{unknowable: module + " is optional and not installed, so the checker read a file of that name"}
	}
	return ruling{}
}

// guardsImportOf reports whether the file imports a module under `except ImportError`.
func (r *quietReview) guardsImportOf(module string) bool {
	return slices.ContainsFunc(r.tree().Find("dotted_name"), func(name *syntax.Node) bool {
		return name.Text() == module && handlerOf(name, "ImportError", "ModuleNotFoundError") != nil
	})
}

package pyenv

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// onBundledStub covers a finding that rests on the checker's own stub of a library which is not installed.
// Nothing says that the stub is of the version which the project uses.
func onBundledStub(r *quietReview, d model.Diagnostic) ruling {
	var library string
	switch unknown := unknownAttribute.FindStringSubmatch(d.Message); {
	case unknownSymbol.MatchString(d.Message):
		library = r.onlyStubbed(r.importedFrom(d))
	case unknown != nil:
		library = cmp.Or(r.stubBehind(r.receiver(d), 0), r.stubbedBase(r.classesNamed(className(unknown[2]))...))
	case d.Code == "reportAttributeAccessIssue":
		library = r.stubBehind(r.receiver(d), 0)
	case d.Code == "reportCallIssue":
		library = r.stubBehind(r.callOf(d).Child("function"), 0)
	case d.Code == "reportArgumentType":
		library = cmp.Or(r.stubBehind(r.callOf(d).Child("function"), 0), r.stubBehind(r.marked(d), 0))
	case d.Code != "" && d.Code != "reportMissingImports" && !strings.HasSuffix(d.Code, "Variable"):
		library = r.stubBehind(r.marked(d), 0)
	}
	if library == "" {
		return ruling{}
	}
	return ruling{unknowable: library + " is not installed, so the checker went by its own stub"}
}

// stubBehind names the library that a value comes from, if there is only a bundled stub of it.
func (r *quietReview) stubBehind(value *syntax.Node, steps int) (library string) {
	value = unwrapped(value)
	var origins []*syntax.Node
	switch {
	case steps > maxOriginSteps:
	case value.Is("call"):
		origins = append(origins, value.Child("function"))
	case value.Is("subscript"):
		origins = append(origins, value.Child("value"))
	case value.Is("binary_operator", "await", "return_statement", "type"):
		origins = operands(value)
	case value.Is("attribute"):
		library = r.stubbedMember(value)
		origins = append(origins, value.Child("object"))
	case value.Is("identifier"):
		annotation, values := bindings(value)
		origins = append(values, namedValues(value)...)
		if annotation != nil {
			origins = []*syntax.Node{annotation}
		}
		if len(origins) == 0 && !isParameter(value) {
			own := r.module(r.Path)
			library = r.onlyStubbed(cmp.Or(own.imported[value.Text()], own.importedInMethods[value.Text()]))
		}
	}
	for _, origin := range origins {
		library = cmp.Or(library, r.stubBehind(origin, steps+1))
	}
	return library
}

// stubbedMember is stubBehind for a member that one of the project's classes inherits.
func (r *quietReview) stubbedMember(member *syntax.Node) string {
	holder := member.Child("object").Text()
	if holder == "self" || holder == "cls" {
		holder = member.Within("class_definition").Child("name").Text()
	}
	class := r.finder().class(r.Path, holder)
	if class == nil {
		return ""
	}
	lineage, _ := r.finder().lineage(class)
	if slices.ContainsFunc(lineage, func(base *pythonClass) bool { return base.has(lastName(member)) }) {
		return ""
	}
	return r.stubbedBase(class)
}

// stubbedBase is stubBehind for the bases of classes, at any remove.
func (r *quietReview) stubbedBase(classes ...*pythonClass) (library string) {
	for _, class := range classes {
		lineage, _ := r.finder().lineage(class)
		for _, heir := range lineage {
			for _, written := range heir.written {
				head, _, _ := strings.Cut(written, ".")
				library = cmp.Or(library, r.onlyStubbed(r.module(heir.path).imported[head]))
			}
		}
	}
	return library
}

// onlyStubbed is the first part of a dotted name if the checker has a stub of it and the environment nothing, or "".
func (r *quietReview) onlyStubbed(dotted string) string {
	top, _, _ := strings.Cut(dotted, ".")
	standard := r.environment.request.StandardStubs
	if standard == "" || !r.isForeign(top) || r.stubPath(top) != "" || r.environment.hasPackage(top) {
		return ""
	}
	// A namespace, a compiled module and a package of stubs have no source to find.
	isInstalled := func(root string) bool { return hasMatch(root, top, top+".*", top+"-stubs") }
	if slices.ContainsFunc(r.environment.allRoots(), isInstalled) {
		return ""
	}
	// Typeshed has a folder for each distribution.
	if !hasMatch(filepath.Join(standard, "..", "stubs"), "*/"+top, "*/"+top+".pyi") {
		return ""
	}
	return top
}

func hasMatch(dir string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := fs.Glob(os.DirFS(dir), pattern) // a name makes no bad pattern
		return len(matches) > 0
	})
}

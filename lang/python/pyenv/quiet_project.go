package pyenv

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// projectFilesWith lists the project's files that hold all of some strings, whose names must be whole words.
func (r *quietReview) projectFilesWith(parts ...string) (paths []string) {
	key := strings.Join(parts, "\x00")
	if known, found := r.searches[key]; found {
		return known
	}
	for _, path := range r.filesThatMayHold(strings.Join(parts, " ")) {
		file := r.source(path)
		lacks := func(part string) bool { return !strings.Contains(file.text, part) }
		if file != nil && !slices.ContainsFunc(parts, lacks) {
			paths = append(paths, path)
		}
	}
	r.searches[key] = paths
	return paths
}

// filesThatMayHold spares a search the reading of the whole project, which each finding would repeat.
func (r *quietReview) filesThatMayHold(phrase string) []string {
	narrow := r.environment.request.Narrow
	if narrow == nil {
		return r.files()
	}
	paths := narrow(r.files(), phrase)
	for _, path := range r.files() {
		if r.Tried[path] != nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *quietReview) finder() classFinder {
	return classFinder{resolver{roots: r.environment.allRoots(), exists: r.exists}, r.module}
}

// filesDeclaring lists the project's files in which a class has an attribute of some name.
func (r *quietReview) filesDeclaring(name string) []string {
	var paths []string
	for _, spelling := range []string{"def %s(", "self.%s =", "self.%s:", "\n    %s =", "\n    %s:", "\n\t%s"} {
		paths = append(paths, r.projectFilesWith(fmt.Sprintf(spelling, name), "class ")...)
	}
	has := func(class *pythonClass) bool { return class.has(name) }
	return slices.DeleteFunc(distinct(paths), func(path string) bool {
		return !slices.ContainsFunc(r.module(path).classes, has)
	})
}

// headingsOf lists what follows the name of each of the project's functions and methods of that name.
func (r *quietReview) headingsOf(name string) (headings []string) {
	opening := "def " + name + "("
	for _, path := range r.projectFilesWith(opening) {
		for _, rest := range strings.Split(r.source(path).text, opening)[1:] {
			headings = append(headings, rest[:headerEnd(rest)])
		}
	}
	return headings
}

// classesNamed lists the project's classes of a name.
func (r *quietReview) classesNamed(name string) (found []*pythonClass) {
	for _, path := range r.projectFilesWith("class " + name) {
		if class := r.module(path).class(name); class != nil {
			found = append(found, class)
		}
	}
	return found
}

func (r *quietReview) isOwnClass(name string) bool {
	return len(r.projectFilesWith("class "+name+"(")) > 0 || len(r.classesNamed(name)) > 0
}

// subclassesOf lists the project's classes that are built on one of some name, at any remove.
func (r *quietReview) subclassesOf(base string) (found []*pythonClass) {
	names := []string{base}
	for i := 0; i < len(names); i++ {
		for _, path := range r.projectFilesWith(names[i]) {
			if !strings.Contains(r.source(path).spellings().headers, names[i]) {
				continue
			}
			for _, class := range r.module(path).classes {
				if slices.Contains(class.bases, names[i]) && !slices.ContainsFunc(found, class.same) {
					names = distinct(append(names, class.name))
					found = append(found, class)
				}
			}
		}
	}
	return found
}

// isHeir reports whether one of the project's classes is built on another, going by their names.
func (r *quietReview) isHeir(name, base string) bool {
	return slices.ContainsFunc(r.subclassesOf(base), func(class *pythonClass) bool { return class.name == name })
}

// isLibrarys reports whether a dotted name begins with what the file imports from outside the project.
func (r *quietReview) isLibrarys(value *syntax.Node) bool {
	head, _, _ := strings.Cut(value.Text(), ".")
	return r.isForeign(r.module(r.Path).imported[head])
}

// isForeign reports whether a dotted name is of a module outside the project.
func (r *quietReview) isForeign(dotted string) bool {
	top, _, _ := strings.Cut(dotted, ".")
	own := resolver{roots: r.environment.ownRoots(), exists: r.exists}
	return top != "" && !own.has(top) && own.find(r.Path, "."+top) == ""
}

// spells reports whether a text has a name as a whole word.
func spells(content, name string) bool { return text.IndexWord(content, name) >= 0 }

// isSpelledAgain reports whether the project names an attribute in a second place.
func (r *quietReview) isSpelledAgain(name string) bool {
	access, count := lazy.Now(`\.`+regexp.QuoteMeta(name)+`(\W|$)`), 0
	for _, path := range distinct(append([]string{r.Path}, r.projectFilesWith("."+name)...)) {
		count += len(access.FindAllStringIndex(r.source(path).text, 2))
		if count > 1 {
			return true
		}
	}
	return false
}

func (r *quietReview) isTest(path string) bool { return IsTestFile(r.environment.show(path)) }

// importedFilesWith lists the modules that the file imports, or imports from, and that hold two strings.
func (r *quietReview) importedFilesWith(one, other string) (paths []string) {
	modules := r.finder().resolver
	for _, dotted := range r.module(r.Path).importedNames() {
		holder, _ := modules.locate(r.Path, dotted)
		file := r.source(cmp.Or(modules.find(r.Path, dotted), holder))
		if file != nil && strings.Contains(file.text, one) && strings.Contains(file.text, other) {
			paths = append(paths, file.path)
		}
	}
	return distinct(paths)
}

// isUnionAlias reports whether a printed type is the project's name for a union.
func (r *quietReview) isUnionAlias(printed string) bool {
	isUnionIn := func(path string) bool { return len(r.module(path).spreads[printed].members) > 1 }
	return capitalized.MatchString(printed) && slices.ContainsFunc(r.projectFilesWith("\n"+printed), isUnionIn)
}

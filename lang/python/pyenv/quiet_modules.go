package pyenv

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
)

var absentFromModule = lazy.MustCompile(`^"(\w+)" is not a known attribute of module "([\w.]+)"`)

// absentName is the name that a finding misses in a module, and that module as the file would import it.
func (r *quietReview) absentName(d model.Diagnostic) (name, parent string) {
	if match := unknownSymbol.FindStringSubmatch(d.Message); match != nil {
		return match[1], r.importedFrom(d)
	}
	match := absentFromModule.FindStringSubmatch(d.Message)
	if match == nil {
		return "", ""
	}
	// The message may name the module as some other file imports it, or one of its submodules.
	written := r.receiver(d).Text()
	head, _, _ := strings.Cut(written, ".")
	if imported := r.module(r.Path).imported[head]; imported != "" {
		dotted := imported + written[len(head):]
		if leadingDots(match[2]) > 0 || r.finder().resolver.find(r.Path, dotted) != "" {
			return match[1], dotted
		}
	}
	return match[1], match[2]
}

// inModuleAtRunTime covers a name that a module has or is given, though the checker does not find it there.
func inModuleAtRunTime(r *quietReview, d model.Diagnostic) ruling {
	name, parent := r.absentName(d)
	if name == "" {
		return ruling{}
	}
	if access := r.marked(d).Up(); access.Field == "left" && access.Up().Is("assignment") {
		return ruling{unknowable: "a module takes a new attribute"}
	}
	if len(r.projectFilesWith(parent+"."+name+" = ")) > 0 {
		return ruling{unknowable: "the project sets it"}
	}
	if strings.Contains(r.stubOf(parent).conditions[name], "sys.platform") {
		return ruling{unknowable: "other platforms have it"}
	}
	if receiver := r.receiver(d); receiver != nil && (r.isVariable(receiver) && !r.isCertain(receiver) ||
		r.isRebound(receiver) || r.isFallbackImport(receiver.Text())) {
		return ruling{unknowable: "the name may stand for something else than that module"}
	}
	modules := r.finder().resolver
	path := modules.find(r.Path, parent)
	if path == "" && leadingDots(parent) == 0 { // a script finds what lies beside it
		path = modules.find(r.Path, "."+parent)
	}
	switch {
	case r.isInNamesake(parent, name):
		return ruling{unknowable: "the project has another module of that name, which has it"}
	case path == "":
		return ruling{}
	case hasMatch(filepath.Dir(path), name+".*so", name+".*pyd") && filepath.Base(path) == "__init__.py":
		return ruling{unknowable: "it is a compiled module"}
	case modules.find(r.Path, parent+"."+name) != "" && r.mayBeImported(path, name):
		return ruling{unknowable: "it is there once something has imported " + parent + "." + name}
	case r.mayBind(path, name):
		return ruling{unknowable: "the module may have it when it runs"}
	}
	return ruling{}
}

// isRebound reports whether the file also assigns to the name of an import, or of its package's module.
func (r *quietReview) isRebound(name *syntax.Node) bool {
	own := r.module(r.Path)
	isImported := own.imported[name.Text()] != "" || r.finder().resolver.find(r.Path, "."+name.Text()) != ""
	return isImported && slices.Contains(own.defined, name.Text())
}

// isInNamesake covers a project with several copies of a package, as in a tutorial's steps.
func (r *quietReview) isInNamesake(dotted, name string) bool {
	stem := "/" + strings.ReplaceAll(dotted, ".", "/")
	read := r.finder().resolver.find(r.Path, dotted)
	return leadingDots(dotted) == 0 && slices.ContainsFunc(r.projectFilesWith(name), func(path string) bool {
		top, isNamesake := strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(path, ".py"), "/__init__"), stem)
		return isNamesake && path != read && root.Under(top, r.Path) && r.module(path).binds(name)
	})
}

// stubPath is the checker's own stub of a standard module, or "".
func (r *quietReview) stubPath(dotted string) string {
	stubs := r.environment.request.StandardStubs
	if stubs == "" || !r.isForeign(dotted) {
		return ""
	}
	return resolver{roots: []string{stubs}, exists: r.exists, stubs: true}.find("", dotted)
}

func (r *quietReview) stubOf(dotted string) *module { return r.module(r.stubPath(dotted)) }

// isStandard reports whether a dotted name begins with what the file imports from the standard library.
func (r *quietReview) isStandard(value *syntax.Node) bool {
	head, _, _ := strings.Cut(value.Text(), ".")
	top, _, _ := strings.Cut(r.module(r.Path).imported[head], ".")
	return r.stubPath(top) != ""
}

// mayBeImported holds if a package imports anything itself, or another file names its submodule.
func (r *quietReview) mayBeImported(parentPath, submodule string) bool {
	isOther := func(path string) bool { return path != r.Path }
	return !r.environment.request.Root.Owns(parentPath) || len(r.module(parentPath).imported) > 0 ||
		slices.ContainsFunc(r.projectFilesWith("import", submodule), isOther)
}

// mayBind reports whether running a module may give it a name that the checker does not see.
func (r *quietReview) mayBind(path, name string) bool {
	m := r.module(path)
	origin := m.imported[name]
	if r.environment.request.Root.Owns(path) {
		isForeign := origin != "" && r.isForeign(origin)
		// Where another module of the project lacks what this one imports from it, the fault is real.
		isConditional := origin == "" && m.conditions[name] != ""
		isOnlyUnstubbed := origin == "" && m.binds(name) && r.isStubbed(path)
		isAddedTo := func(prefix string) bool {
			return r.mayAdd(r.finder().resolver.find(path, strings.TrimSuffix(prefix, ".")), name)
		}
		return isForeign || isConditional || isOnlyUnstubbed || r.mayAdd(path, name) || slices.ContainsFunc(m.starred, isAddedTo)
	}
	inStarred := func(prefix string) bool {
		stub := r.stubOf(strings.TrimSuffix(prefix, "."))
		return stub.binds(name) || stub.conditions[name] != "" && !strings.Contains(stub.conditions[name], "version")
	}
	definer, _ := r.finder().definer(path, name, map[[2]string]bool{})
	return m.binds(name) || m.conditions[name] != "" || definer != "" || r.addsFromPackage(path, name) ||
		slices.ContainsFunc(m.starred, inStarred)
}

// mayAdd reports whether a module adds to its globals, and spells a name.
func (r *quietReview) mayAdd(path, name string) bool {
	return r.module(path).addsGlobals && spells(r.source(path).text, name)
}

// isStubbed reports whether the checker reads a stub in place of one of the project's modules.
func (r *quietReview) isStubbed(path string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(path, ".py"), "/__init__")
	return r.exists(path+"i") || r.exists(stem+"-stubs/__init__.pyi")
}

// addsFromPackage reports whether a library's module adds to its globals, and it or what it imports spells a name.
func (r *quietReview) addsFromPackage(path, name string) bool {
	if !r.module(path).addsGlobals {
		return false
	}
	spellsIt := func(dotted string) bool {
		file := r.source(r.finder().resolver.find(path, dotted))
		return file != nil && spells(file.text, name)
	}
	return spells(r.source(path).text, name) || slices.ContainsFunc(r.module(path).importedNames(), spellsIt)
}

// isGivenByLoader reports whether a file beside or above this one runs files as code, and hands on a name.
func (r *quietReview) isGivenByLoader(name string) bool {
	word := regexp.QuoteMeta(name)
	giving := lazy.Now(`setattr\(\w+, ["']` + word + `["']|["']` + word + `["']: ` + word + `\b`)
	loads := func(path string) bool {
		content := r.source(path).text
		isAbove := strings.HasPrefix(r.Path, filepath.Dir(path)+string(filepath.Separator)) && path != r.Path
		return isAbove && containsAny(content, "exec_module(", "exec(", "run_path(") && giving.MatchString(content)
	}
	return slices.ContainsFunc(r.projectFilesWith(name), loads)
}

var python2Names = strings.Fields(
	"StandardError basestring buffer cmp execfile file long raw_input reduce reload unichr unicode xrange")

// boundAtRunTime covers a name that a file may put among its globals, or uses only under Python 2.
func boundAtRunTime(r *quietReview, d model.Diagnostic) ruling {
	content, name, own := r.Text.String(), r.marked(d).Text(), r.module(r.Path)
	isListed := containsAny(content, `"`+name+`"`, `'`+name+`'`, "global "+name)
	isUnread := func(prefix string) bool {
		path := r.finder().resolver.find(r.Path, strings.TrimSuffix(prefix, "."))
		if path == "" {
			module := strings.TrimSuffix(prefix, ".")
			isSlip := slices.ContainsFunc(own.defined, func(global string) bool { return resembles(global, name) })
			return !isSlip && r.isForeign(module) && r.stubPath(module) == ""
		}
		return r.mayAdd(path, name)
	}
	// Within a string, the escape before a name makes one word with it.
	isAssigned := func(before string) bool { return len(r.projectFilesWith(before+name+" = ")) > 0 }
	switch {
	case own.addsGlobals && (isListed || name == strings.ToUpper(name)), slices.ContainsFunc(own.starred, isUnread):
		return ruling{unknowable: "it may be added to the globals"}
	case own.executes && slices.ContainsFunc([]string{"", `\n`, `\t`}, isAssigned):
		return ruling{unknowable: "the code that the file executes may define it"}
	case r.isGivenByLoader(name):
		return ruling{unknowable: "the code that loads the file may define it"}
	case isAssigned("builtins."):
		return ruling{unknowable: "the project adds it to the built-in names"}
	}
	isKnown := containsAny(content, "PY2", "PY3", "version_info") || strings.Contains(d.Text, "# noqa")
	isOld := slices.Contains(python2Names, name) && (isKnown || isForSomeEnvironments(r.marked(d)))
	if isOld {
		return ruling{unknowable: "Python 2 has it"}
	}
	return ruling{}
}

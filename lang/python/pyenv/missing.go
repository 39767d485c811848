package pyenv

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
)

var (
	unresolvedImport = regexp.MustCompile(`^(?:Import "|Cannot resolve imported module .)(\w[\w.]*)(" could not be resolved from source)?`)
	unknownInModule  = regexp.MustCompile(`^"\w+" is not a known attribute of module "(\w+)"`)
	unknownSymbol    = regexp.MustCompile(`^"(\w+)" is unknown import symbol`)
	// What an unknown decorator leaves of a function, and an unknown class of a TypedDict.
	absentType = regexp.MustCompile(`^Cannot access attribute "\w+" for class "FunctionType"|^Expected TypedDict type argument for Unpack`)
	// The strict rules that object to each value which comes from an absent module.
	knockOnRule = regexp.MustCompile(`^report(?:Unknown\w+Type|Untyped(?:\w+Decorator|BaseClass)|UnnecessaryTypeIgnoreComment|UnnecessaryCast)$`)
)

// ReviewImports is the part of Review that holds for ty's findings too.
func (e *Environment) ReviewImports(file File, found []model.Diagnostic) (kept []model.Diagnostic, notes []string) {
	kept = make([]model.Diagnostic, 0, len(found))
	source := &outline{File: file}
	var dependencies *dependencyState
	var needed []string
	optional := map[int]string{} // a missing distribution, by the start of the try block that imports it
	for _, diagnostic := range found {
		if module, hasStub := failedImport(source, diagnostic); module != "" {
			if dependencies == nil {
				dependencies = e.dependenciesOf(file.Path)
			}
			if distribution := e.providerOf(module, hasStub, dependencies.missing); distribution != "" {
				needed = append(needed, distribution)
				if block, guarded := source.importGuard(diagnostic); guarded {
					optional[block] = distribution
				}
				continue
			}
		}
		kept = append(kept, diagnostic)
	}
	if len(needed) == 0 {
		e.doubtIndirect(file, kept)
		return kept, nil
	}
	for i, diagnostic := range kept {
		if diagnostic.Severity == model.Error && absentType.MatchString(diagnostic.Message) {
			kept[i] = lowered(diagnostic, "a dependency that is not installed may supply its type")
		}
		module, _ := failedImport(source, diagnostic)
		if block, guarded := source.importGuard(diagnostic); guarded && module != "" && optional[block] != "" && !e.hasPackage(module) {
			kept[i] = lowered(diagnostic, "it is optional, and may come with "+optional[block]+", which is not installed")
		}
	}
	notes = []string{e.missingNote(needed, dependencies)}
	before := len(kept)
	if kept = slices.DeleteFunc(kept, func(d model.Diagnostic) bool { return knockOnRule.MatchString(d.Code) }); len(kept) < before {
		notes = append(notes, "findings about unknown types, needless casts and needless ignore comments are left out where a dependency that is not installed is imported")
	}
	return kept, notes
}

// failedImport is the module that a finding may be blamed on if it is not installed, or "".
func failedImport(source *outline, d model.Diagnostic) (module string, hasStub bool) {
	if match := unresolvedImport.FindStringSubmatch(d.Message); match != nil && strings.Contains(d.Message, "resolve") {
		return match[1], match[2] != ""
	}
	// Failing all else, Pyright takes a namesake from a folder above the file. Inside a package, Python never does.
	if match := unknownInModule.FindStringSubmatch(d.Message); match != nil && source.imports(match[1]) {
		module = match[1]
	} else if unknownSymbol.MatchString(d.Message) {
		module = source.importedFrom(d)
	}
	if module == "" || module[0] == '.' || !present(filepath.Join(filepath.Dir(source.Path), "__init__.py")) {
		return "", false
	}
	return module, false
}

type dependencyState struct {
	dirs            []string // whose manifests count, nearest first
	direct, missing []string // missing has the dependencies of dependencies too
}

func (e *Environment) dependenciesOf(path string) *dependencyState {
	top := e.request.Root.Checkout(e.request.Dir)
	state := &dependencyState{dirs: ancestors(e.request.Dir, top)}
	if e.request.Root.Contains(path) {
		state.dirs = distinct(append(ancestors(filepath.Dir(path), e.request.Root.Checkout(path)), state.dirs...))
	}
	state.direct, state.missing = e.declared.in(state.dirs)
	state.missing = e.notInstalled(state.missing)
	return state
}

// notInstalled passes over the workspace's own packages, which resolve to their source.
func (e *Environment) notInstalled(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return e.packages.names[name] || slices.ContainsFunc(e.Sources, func(dir string) bool {
			return present(filepath.Join(dir, strings.ReplaceAll(name, "-", "_"), "__init__.py"))
		})
	})
}

// providerOf names the missing distribution that would supply a module. If the
// package is there and only the rest of the name fails, the import is mistyped.
func (e *Environment) providerOf(module string, hasStub bool, missing []string) string {
	best, depth := "", 0
	for _, distribution := range missing {
		if n := provides(distribution, module); n > depth || n > 0 && n == depth && len(distribution) < len(best) {
			best, depth = distribution, n
		}
	}
	top := filepath.Join(strings.Split(module, ".")[:depth]...)
	if best == "" || e.hasPackage(top) || !hasStub && e.importable(top+"-stubs") {
		return ""
	}
	return best
}

// hasPackage reports whether the first part of a dotted name can be imported.
func (e *Environment) hasPackage(module string) bool {
	top, _, _ := strings.Cut(module, ".")
	return e.importable(top+"/__init__.py") || e.importable(top+".py")
}

func (e *Environment) importable(file string) bool {
	return slices.ContainsFunc(append([]string{e.request.Dir}, e.imports...), func(dir string) bool {
		return present(filepath.Join(dir, file))
	})
}

func present(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// missingNote names what the file imports. Where few or most of the dependencies are
// missing, it names all that the project declares itself: the note is then the same
// for every file, so that a check of many files says it once.
func (e *Environment) missingNote(needed []string, state *dependencyState) string {
	const shown = 16
	names, direct := sortedSet(needed), e.notInstalled(state.direct)
	most := 2*len(direct) > len(state.direct)
	if len(direct) <= shown {
		names = sortedSet(append(names, direct...))
	} else if most {
		names = direct
	}
	list := strings.Join(names[:min(len(names), shown)], ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	place := ""
	if e.python.prefix != "" {
		place = " in " + e.show(e.python.prefix)
	}
	return fmt.Sprintf("declared dependencies are not installed%s (%s), so their use is not checked; install them%s", place, list, e.installAdvice(state.dirs, names, most))
}

// installAdvice is a command that installs these distributions. If most of the others
// are there, the plain command has been run already and left these out.
func (e *Environment) installAdvice(dirs, names []string, most bool) string {
	for _, tool := range []struct{ file, command, optional string }{
		{"uv.lock", "uv sync", ", with their extra or group"}, {"poetry.lock", "poetry install", ", with their extra or group"},
		{"pdm.lock", "pdm install", ", with their group"}, {"Pipfile", "pipenv install --dev", ""}, {"environment.yml", "conda env update", ""},
	} {
		if slices.ContainsFunc(dirs, func(dir string) bool { return present(filepath.Join(dir, tool.file)) }) {
			if most {
				tool.optional = ""
			}
			return " (`" + tool.command + "`" + tool.optional + ")"
		}
	}
	var files []requirementFile
	for _, dir := range dirs {
		files = append(files, requirementFiles(new(observer), dir)...)
	}
	slices.SortStableFunc(files, func(a, b requirementFile) int { return cmp.Compare(len(a.path), len(b.path)) })
	options := ""
	for _, file := range files {
		rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(file.all, name) })
		if len(rest) < len(names) {
			names, options = rest, options+" -r "+e.show(file.path)
		}
	}
	if options == "" {
		return ""
	}
	return " (`pip install" + options + "`)"
}

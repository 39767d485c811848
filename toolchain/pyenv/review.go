package pyenv

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
)

var unresolvedImport = regexp.MustCompile(`^(?:Import "|Cannot resolve imported module .)(\w[\w.]*)(" could not be resolved from source)?`)

// Review takes Pyright's findings on one file and removes those that are no fault
// of the code: imports of dependencies that are declared but not installed, and
// what Django adds at run time. The notes say what the verdict therefore lacks.
func (e *Environment) Review(path string, found []model.Diagnostic) (kept []model.Diagnostic, notes []string) {
	kept, notes = e.ReviewImports(path, found)
	// Pyright's own command sees an editable sibling as a library and holds it to this rule; we show it as source.
	if len(e.Sources) > 0 {
		kept = slices.DeleteFunc(kept, func(d model.Diagnostic) bool {
			return d.Message == `Unnecessary "# pyright: ignore" rule: "reportPrivateImportUsage"`
		})
	}
	if e.django != nil {
		kept, notes = e.django.review(kept, notes)
	}
	if e.settings.fault != "" {
		notes = append(notes, e.show(e.settings.fault)+" is missing or cannot be parsed, so Pyright ignores its settings; correct it")
	}
	if e.settings.mode == "off" {
		notes = append(notes, e.show(e.settings.file)+" sets typeCheckingMode to off, so types were not checked")
	}
	return kept, notes
}

// ReviewImports is the part of Review that holds for ty's findings too.
func (e *Environment) ReviewImports(path string, found []model.Diagnostic) (kept []model.Diagnostic, notes []string) {
	kept = make([]model.Diagnostic, 0, len(found))
	var dependencies *dependencyState
	var needed []string
	for _, diagnostic := range found {
		if match := unresolvedImport.FindStringSubmatch(diagnostic.Message); match != nil && strings.Contains(diagnostic.Message, "resolve") {
			if dependencies == nil {
				dependencies = e.dependenciesOf(path)
			}
			if distribution := e.providerOf(match[1], match[2] != "", dependencies.missing); distribution != "" {
				needed = append(needed, distribution)
				continue
			}
		}
		kept = append(kept, diagnostic)
	}
	if len(needed) > 0 {
		notes = append(notes, e.missingNote(needed, dependencies))
	}
	return kept, notes
}

type dependencyState struct {
	dirs              []string // whose manifests count, nearest first
	declared, missing []string
}

func (e *Environment) dependenciesOf(path string) *dependencyState {
	top := e.request.Root.Checkout(e.request.Dir)
	state := &dependencyState{dirs: ancestors(e.request.Dir, top)}
	if e.request.Root.Contains(path) {
		state.dirs = distinct(append(ancestors(filepath.Dir(path), e.request.Root.Checkout(path)), state.dirs...))
	}
	state.declared = e.declared.in(state.dirs)
	state.missing = slices.DeleteFunc(slices.Clone(state.declared), func(name string) bool { return e.packages.names[name] })
	return state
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
	if best == "" || e.importable(top+"/__init__.py") || e.importable(top+".py") || !hasStub && e.importable(top+"-stubs") {
		return ""
	}
	return best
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

// missingNote is the same for every file where little is installed, so that a
// check of many files says it once.
func (e *Environment) missingNote(needed []string, state *dependencyState) string {
	const shown = 8
	names := slices.Compact(slices.Sorted(slices.Values(needed)))
	if len(state.missing) <= shown || 2*len(state.missing) > len(state.declared) {
		names = state.missing
	}
	list := strings.Join(names[:min(len(names), shown)], ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	place := ""
	if e.python.prefix != "" {
		place = " in " + e.show(e.python.prefix)
	}
	return fmt.Sprintf("declared dependencies are not installed%s (%s), so their use is not checked; %s", place, list, installAdvice(state.dirs))
}

func installAdvice(dirs []string) string {
	for _, tool := range [][2]string{
		{"uv.lock", "uv sync"}, {"poetry.lock", "poetry install"}, {"pdm.lock", "pdm install"}, {"Pipfile", "pipenv install --dev"},
		{"environment.yml", "conda env update"}, {"requirements.txt", "pip install -r requirements.txt"},
	} {
		if slices.ContainsFunc(dirs, func(dir string) bool { return present(filepath.Join(dir, tool[0])) }) {
			return "install them (`" + tool[1] + "`)"
		}
	}
	return "install them"
}

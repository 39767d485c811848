package python

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/lang"
)

// maxEntries bounds the modules of one cycle that are tried as the first to be imported.
const maxEntries = 20

// failingCycles finds the imports that now read a name from a module which is still loading.
// It is an error if that happens whichever module of the cycle is imported first.
func failingCycles(ctx context.Context, a lang.Aftermath) (found []model.Diagnostic) {
	if a.OnlyRenames {
		return nil // modules load in the same order, and the search would wait for the index
	}
	for _, path := range a.Changed {
		if filepath.Ext(path) != ".py" || !loadsDifferently(a.Before.Facts(path), a.After.Facts(path)) {
			continue
		}
		entries := []string{path}
		var failure *loadFailure
		failures := 0
		for i := 0; i < min(len(entries), maxEntries); i++ {
			now := importFirst(ctx, a, a.After, entries[i])
			for _, member := range now.cyclic {
				if !slices.Contains(entries, member) {
					entries = append(entries, member)
				}
			}
			if len(now.failures) == 0 {
				continue
			}
			failures++
			if failure == nil {
				failure = now.firstNotIn(importFirst(ctx, a, a.Before, entries[i]))
			}
		}
		if failure == nil {
			continue
		}
		finding := failure.finding(a.After, failures == min(len(entries), maxEntries))
		isKnown := func(other model.Diagnostic) bool { return other.Location == finding.Location }
		if !slices.ContainsFunc(found, isKnown) {
			found = append(found, finding)
		}
	}
	return found
}

// loadsDifferently reports whether a module imports something else, or defines other names before its last import.
func loadsDifferently(before, after *facts.File) bool {
	if after == nil || after.Broken {
		return false
	}
	return before == nil || !slices.Equal(loadOrder(before), loadOrder(after))
}

func loadOrder(file *facts.File) (order []string) {
	defs := file.Defs
	for _, imported := range file.Imports {
		if imported.Local {
			continue
		}
		for ; len(defs) > 0 && defs[0].Line < imported.Line; defs = defs[1:] {
			order = append(order, defs[0].Name)
		}
		order = append(order, imported.Module+" "+imported.Name)
	}
	// An import that leaves a condition, such as TYPE_CHECKING, shows only in what follows it.
	for _, imported := range file.Imports {
		order = append(order, fmt.Sprint(imported.Line))
	}
	return order
}

// loader imports modules as Python would, without running them.
type loader struct {
	ctx context.Context
	lang.Aftermath
	state lang.State
	// bound holds the names that each module which has been entered has defined so far.
	bound   map[string]map[string]bool
	loading []string
	// cyclic are the modules that were found to lie on a cycle.
	cyclic []string
	// failures are all that it met. It goes on after one, so that a step which it misreads hides no other.
	failures []*loadFailure
}

// firstNotIn is the first failure that an earlier state did not have, or nil.
func (l *loader) firstNotIn(earlier *loader) *loadFailure {
	for _, failure := range l.failures {
		if !slices.ContainsFunc(earlier.failures, failure.isLike) {
			return failure
		}
	}
	return nil
}

// isLike reports whether one module lacks the same name in both, wherever that is defined.
func (f *loadFailure) isLike(other *loadFailure) bool {
	return f.step.takes == other.step.takes && f.chain[len(f.chain)-1] == other.chain[len(other.chain)-1]
}

type loadFailure struct {
	step  loadStep
	from  string   // the module that lacks the name
	chain []string // the modules being imported; the last has the step
}

func importFirst(ctx context.Context, a lang.Aftermath, state lang.State, path string) *loader {
	l := &loader{ctx: ctx, Aftermath: a, state: state, bound: map[string]map[string]bool{}}
	l.load(path)
	return l
}

// load imports a module after the packages that hold it.
func (l *loader) load(path string) {
	folder := filepath.Dir(strings.TrimSuffix(path, "/__init__.py"))
	parent := filepath.Join(folder, "__init__.py")
	if parent != path && l.bound[parent] == nil && l.state.Exists(parent) {
		l.load(parent)
	}
	if at := slices.Index(l.loading, path); at >= 0 {
		l.cyclic = append(l.cyclic, l.loading[at:]...)
	}
	if l.bound[path] != nil {
		return
	}
	l.bound[path] = map[string]bool{}
	// A module that does not depend on the changes cannot be on a cycle with them.
	if !slices.Contains(l.Affected(), path) {
		return
	}
	l.loading = append(l.loading, path)
	for _, step := range l.stepsOf(path) {
		l.run(path, step)
	}
	l.loading = l.loading[:len(l.loading)-1]
}

func (l *loader) stepsOf(path string) []loadStep {
	file, found := l.state.Source(path)
	if !found {
		return nil
	}
	steps, _ := lang.FromTree(l.ctx, file, "load steps", readLoadSteps)
	return steps
}

func (l *loader) run(path string, step loadStep) {
	module := l.find(path, step.module)
	if module != "" && !step.isRead {
		l.load(module)
	}
	submodule := ""
	if step.takes != "" && !l.bound[module][step.takes] {
		submodule = l.find(path, joinModule(step.module, step.takes))
	}
	switch {
	case submodule != "" && !step.isRead:
		l.load(submodule)
	case submodule == "" && !step.guarded && l.lacksSoFar(module, step.takes):
		l.failures = append(l.failures, &loadFailure{step: step, from: module, chain: slices.Clone(l.loading)})
	}
	l.bound[path][step.binds] = true
}

// lacksSoFar reports whether a module is still loading, and defines a name only further on.
func (l *loader) lacksSoFar(module, name string) bool {
	bound := l.bound[module]
	if name == "" || !slices.Contains(l.loading, module) || bound[name] || bound["*"] || bound["__getattr__"] {
		return false
	}
	return slices.ContainsFunc(l.stepsOf(module), func(step loadStep) bool {
		return step.binds == name || step.binds == "*"
	})
}

// find is the file of a module that another imports, or "" for one that is not the project's.
func (l *loader) find(from, module string) string {
	if module == "" {
		return ""
	}
	dotted := strings.TrimLeft(module, ".")
	roots := []string{filepath.Join(from, strings.Repeat("../", len(module)-len(dotted)))}
	if dotted == module {
		top := filepath.Dir(from)
		for top != "/" && l.state.Exists(filepath.Join(top, "__init__.py")) {
			top = filepath.Dir(top)
		}
		roots = append([]string{top}, l.ImportRoots()...)
	}
	for _, root := range roots {
		stem := filepath.Join(root, strings.ReplaceAll(dotted, ".", "/"))
		for _, path := range []string{stem + "/__init__.py", stem + ".py"} {
			if l.state.Exists(path) {
				return path
			}
		}
	}
	return ""
}

func (f *loadFailure) finding(state lang.State, always bool) model.Diagnostic {
	var chain []string
	for _, path := range f.chain {
		chain = append(chain, state.Name(path))
	}
	severity, when := model.Error, ""
	if !always {
		severity, when = model.Warning, " if "+chain[0]+" is imported first"
	}
	message := fmt.Sprintf("circular import fails%s: %s has not defined %q yet (%s); move one import into a function",
		when, state.Name(f.from), f.step.takes, strings.Join(chain, " → "))
	file, _ := state.Source(f.chain[len(f.chain)-1]) // its steps were read from this text
	return file.Finding(f.step.start, f.step.end, severity, "import-cycle", message)
}

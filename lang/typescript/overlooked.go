package typescript

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var (
	plainExtensions = graph.WordSet(".js .jsx .mjs .cjs")
	// runtimeGlobals are names that code has long imported or declared, and that a runtime now has of its own.
	runtimeGlobals = graph.WordSet(`fetch Headers Request Response FormData Blob File URL URLSearchParams Buffer process
		console crypto performance Promise Map Set WeakMap Symbol AbortController TextEncoder TextDecoder WebSocket
		EventTarget Event ReadableStream structuredClone queueMicrotask setTimeout setInterval setImmediate atob btoa
		globalThis window document navigator require module exports __dirname __filename React
		describe it test expect jest vi before after beforeEach afterEach beforeAll afterAll`)
)

// isPlainIn reports whether a file's code is JavaScript in some state.
func isPlainIn(s lang.State, path string) bool {
	if !isComponent(path) {
		return isPlain(path)
	}
	file, exists := s.Source(path)
	return exists && isPlainComponent(file)
}

func isPlain(path string) bool { return plainExtensions[filepath.Ext(path)] }

// Overlooked finds what breaks in plain JavaScript, which is checked for syntax alone.
func (Language) Overlooked(ctx context.Context, a lang.Aftermath) []model.Diagnostic {
	unchecked := func(path string) bool { return isPlainIn(a.After, path) }
	found := lang.Calling{IgnoresSurplus: true, IsHandedOn: isHandedOn, Unchecked: unchecked}.HandedOn(ctx, a)
	users := a.Changed
	if slices.ContainsFunc(a.Changed, func(path string) bool { return offersLess(a, path) }) {
		users = a.Affected()
	}
	for _, path := range users {
		file, exists := a.After.Source(path)
		if !exists || !unchecked(path) {
			continue
		}
		if after := a.After.Facts(path); after != nil && !after.Broken {
			s := &plainScript{Aftermath: a, file: file, before: a.Before.Facts(path), after: after}
			s.checkImports(ctx)
			s.checkNames()
			found = append(found, s.found...)
		}
	}
	return found
}

// offersLess reports whether a file is gone, or has lost an export.
func offersLess(a lang.Aftermath, path string) bool {
	before, after := a.Revisions(path)
	if before == nil {
		return !a.After.Exists(path)
	}
	kept := exportedNames(after)
	return slices.ContainsFunc(exportedNames(before), func(name string) bool { return !slices.Contains(kept, name) })
}

func exportedNames(file *facts.File) (names []string) {
	for _, export := range file.Exports {
		names = append(names, export.Name)
	}
	for _, def := range file.Defs {
		if def.Flags&facts.Exported != 0 && def.Parent == facts.TopLevel {
			names = append(names, def.Name)
		}
	}
	return names
}

// plainScript is the check of one file. If it is new, before is nil.
type plainScript struct {
	lang.Aftermath
	file          lang.SourceFile
	before, after *facts.File
	found         []model.Diagnostic
}

// report adds a finding on a word, at or after an offset.
func (s *plainScript) report(from model.Offset, word string, severity model.Severity, code, format string) {
	start := from + model.Offset(max(strings.Index(s.file.Text.String()[from:], word), 0))
	finding := s.file.Finding(start, start+model.Offset(len(word)), severity, code, fmt.Sprintf(format, word))
	if !slices.Contains(s.found, finding) {
		s.found = append(s.found, finding)
	}
}

func (s *plainScript) checkImports(ctx context.Context) {
	for _, imported := range s.after.Imports {
		at, _ := s.file.Text.Offset(model.Position{Line: int(imported.Line), Column: 1})
		switch {
		case s.isLost(imported.Module):
			_, tree := s.After.Tree(ctx, s.file.Path)
			for _, written := range tree.Find("string_fragment") {
				if written.Text() == imported.Module && written.Within("try_statement") == nil {
					s.report(written.Start, imported.Module, model.Error, "unresolved-import", "there is no module %q")
				}
			}
		case s.isWithdrawn(imported.Module, imported.Name):
			s.report(at, imported.Name, model.Error, "missing-export", "%q is no longer exported by its module")
		}
	}
}

// isLost holds for a relative import that leads nowhere, unless it was so before.
func (s *plainScript) isLost(specifier string) bool {
	if !isRelativeSpecifier(specifier) || strings.Contains(specifier, "!") || s.locate(s.After, specifier) != "" {
		return false
	}
	isSame := func(earlier facts.Import) bool { return earlier.Module == specifier }
	wasImported := s.before != nil && slices.ContainsFunc(s.before.Imports, isSame)
	return !wasImported || s.locate(s.Before, specifier) != ""
}

// locate finds a relative import as any runtime or bundler might.
func (s *plainScript) locate(state lang.State, specifier string) string {
	specifier, _, _ = strings.Cut(specifier, "?")
	target := filepath.Join(filepath.Dir(s.file.Path), specifier)
	extension := filepath.Ext(target)
	var candidates []string
	for _, ending := range sourceEndings[extension] {
		candidates = append(candidates, strings.TrimSuffix(target, extension)+ending)
	}
	others := []string{".json", ".node", ".web.js", ".native.js", "/index.json", "/index.mjs", "/package.json"}
	for _, ending := range slices.Concat(scriptEndings, others) {
		candidates = append(candidates, target+ending)
	}
	if extension != "" {
		candidates = append(candidates, target)
	}
	if i := slices.IndexFunc(candidates, state.Exists); i >= 0 {
		return candidates[i]
	}
	return ""
}

// isWithdrawn holds for a name that a changed module exported, and certainly no longer does.
func (s *plainScript) isWithdrawn(specifier, name string) bool {
	if name == "" || name == facts.Wildcard || !isRelativeSpecifier(specifier) {
		return false
	}
	module := s.locate(s.After, specifier)
	before, after := s.Revisions(module)
	if before == nil || !slices.Contains(exportedNames(before), name) {
		return false
	}
	now := exportedNames(after)
	if slices.Contains(now, name) || slices.Contains(now, facts.Wildcard) {
		return false
	}
	// What is assigned to module.exports may have the name in some way that the facts do not list.
	return !slices.Contains(now, facts.WholeModule) || len(now) > 1 && !s.spreads(module)
}

func (s *plainScript) spreads(module string) bool {
	file, _ := s.After.Source(module) // its facts were read from this text
	return strings.Contains(file.Text.String(), "...") || s.After.Spells(module, "assign")
}

// checkNames looks at each use of a member of a module, and of a name that the file does not bind.
func (s *plainScript) checkNames() {
	for _, ref := range s.after.Refs {
		at, expr := model.Offset(ref.At), s.after.Exprs[ref.Expr]
		switch expr.Op {
		case facts.Member:
			name, holder := s.after.Names[expr.N], s.after.Exprs[expr.X]
			if holder.Op != facts.Imported {
				continue
			}
			imported := s.after.Imports[holder.N]
			if imported.Name == "" && s.isWithdrawn(imported.Module, name) {
				s.report(at, name, model.Error, "missing-export", "%q is no longer exported by its module")
			}
		case facts.Free:
			if name := s.after.Names[expr.N]; s.wasBound(name) && !markupMayBind(s.file, name) {
				s.report(at, name, s.severityOfUndefined(), "undefined-name", "%q is no longer defined")
			}
		}
	}
}

// wasBound holds for a name that the file used to declare or import.
func (s *plainScript) wasBound(name string) bool {
	if s.before == nil || s.before.Broken || runtimeGlobals[name] {
		return false
	}
	wasFree := slices.ContainsFunc(s.before.Exprs, func(e facts.Expr) bool {
		return e.Op == facts.Free && s.before.Names[e.N] == name
	})
	isDeclared := func(def facts.Def) bool {
		return def.Name == name && def.Kind != facts.Method && def.Kind != facts.Field
	}
	isImported := func(i facts.Import) bool { return i.Alias == name || i.Alias == "" && i.Name == name }
	return !wasFree &&
		(slices.ContainsFunc(s.before.Defs, isDeclared) || slices.ContainsFunc(s.before.Imports, isImported))
}

// severityOfUndefined allows for a script that is no module, which sees the names of the page's other scripts.
func (s *plainScript) severityOfUndefined() model.Severity {
	isModule := func(file *facts.File) bool { return len(file.Imports)+len(exportedNames(file)) > 0 }
	if isModule(s.before) || isModule(s.after) {
		return model.Error
	}
	return model.Warning
}

func isHandedOn(name *syntax.Node) bool {
	value := name
	if name.Field == "property" {
		value = name.Up()
	}
	return value.Is("identifier", "member_expression") && value.Up().Is("arguments", "array")
}

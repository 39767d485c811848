package symbols

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/namepath"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// declarations lists the declarations that a name fits best, in a file or under a folder.
func declarations(
	ctx context.Context, w *session.Workspace, scope string, n name,
) (found model.Found[match], err error) {
	sources := w.Servers.Sources(scope)
	files, err := n.mayBeIn(ctx, w, sources.Found)
	if err != nil {
		return found, err
	}
	isFolder, err := w.View.IsFolder(scope)
	if err != nil {
		return found, text.OpenProblem(w.Root.Rel(scope), err)
	}
	if !isFolder {
		files.Items, sources.Unread = []string{scope}, nil
	} else {
		files.Items = slices.DeleteFunc(files.Items, func(path string) bool {
			return !mayDeclare(w.View, path, n.Name())
		})
	}
	var matches []match
	missed, err := w.Analysis.Outlines(ctx, files.Items, func(outline analysis.Outline) {
		matches = append(matches, n.in(ctx, w, outline)...)
	})
	if err != nil && (len(matches) == 0 || missed.Has(model.GapTime)) {
		return found, err
	}
	unread, err := n.mayBeIn(ctx, w, model.Found[string]{Items: sources.Unread})
	if err != nil {
		return found, err
	}
	found.Items = n.distinct(ctx, w, matches)
	found.Gaps.Add(slices.Concat(files.Gaps, missed, unread.Gaps)...)
	found.Gaps.Add(w.Analysis.UnreadDeclarations(ctx, unread.Items, func(parts []string) bool {
		return n.Matches(parts) || len(parts) < len(n.Parts) && parts[len(parts)-1] == n.Name()
	})...)
	return found, nil
}

// mayBeIn narrows files to those that spell every part of the name, or its last if their path has its first.
func (n name) mayBeIn(
	ctx context.Context, w *session.Workspace, files model.Found[string],
) (model.Found[string], error) {
	files.Items = slices.DeleteFunc(slices.Clone(files.Items), func(path string) bool { return !n.Admits(path) })
	found, err := w.View.Spelling(ctx, files, strings.Join(n.Parts, " "))
	if err != nil || len(n.Parts) == 1 {
		return found, err
	}
	modules := slices.DeleteFunc(files.Items, func(path string) bool { return !n.MayBegin(path) })
	more, err := w.View.Spelling(ctx, model.Found[string]{Items: modules}, n.Name())
	found.Items = slices.Compact(slices.Sorted(slices.Values(slices.Concat(found.Items, more.Items))))
	found.Gaps.Add(more.Gaps...)
	return found, err
}

// distinct keeps what fits best. It drops locals beside wider declarations, repeats of one function,
// imports and prototypes. Overloads stay apart, each under its signature, unless the name picks one.
func (n name) distinct(ctx context.Context, w *session.Workspace, found []match) []match {
	if slices.ContainsFunc(found, func(m match) bool { return !m.local }) {
		found = slices.DeleteFunc(found, func(m match) bool { return m.local })
	}
	var kept []match
	for _, m := range namepath.Best(found, func(m match) namepath.Fit { return m.fit }) {
		last := len(kept) - 1
		switch {
		case last < 0 || !m.repeats(kept[last]):
			kept = append(kept, m)
		case lines(m.Extent) > lines(kept[last].Extent):
			kept[last] = m // the one with a body
		}
	}
	if len(kept) > 1 {
		all := slices.Clone(kept)
		kept = slices.DeleteFunc(kept, func(m match) bool { return standsForAnother(ctx, w, m.Symbol, all) })
	}
	return n.amongOverloads(kept)
}

func (m match) repeats(earlier match) bool {
	return !m.local && m.Path == earlier.Path && m.NamePath() == earlier.NamePath() && m.signature == "" &&
		earlier.signature == ""
}

// amongOverloads applies the name's signature. Empty parentheses, or any in a language without overloads,
// may only say that a function is meant.
func (n name) amongOverloads(all []match) []match {
	overloadable := slices.ContainsFunc(all, func(m match) bool { return m.signature != "" })
	if n.Signature == "" || !overloadable {
		return all
	}
	picked := namepath.Overloads(n.Path, all, match.signatures)
	if len(picked) == 0 && (n.Signature == "()" || len(all) > 1) {
		return all
	}
	return picked
}

// symbolsOf gives each of several functions the signature by which it can be asked for.
func symbolsOf(found model.Found[match]) model.Found[model.Symbol] {
	symbols := model.Found[model.Symbol]{Gaps: found.Gaps}
	for _, m := range found.Items {
		if len(found.Items) > 1 && !strings.HasSuffix(m.Name, ")") {
			m.Name += m.signature
		}
		symbols.Items = append(symbols.Items, m.Symbol)
	}
	return symbols
}

func lines(e model.Extent) int { return e.End.Line - e.Start.Line }

// standsForAnother reports whether a symbol is an import or a prototype whose definition
// is another of all. In doubt it is not, and so stays a candidate.
func standsForAnother(ctx context.Context, w *session.Workspace, s model.Symbol, all []match) bool {
	if s.Kind != "variable" && !analysis.IsCallable(s) {
		return false
	}
	subject, err := w.Analysis.SubjectOf(s.Location)
	if err != nil {
		return false
	}
	isFunction := analysis.IsCallable(s)
	if isFunction && !lang.IsPrototype(ctx, w.Analysis.SourceFile(s.Path, subject.Source), s.Line) {
		return false
	}
	defined, err := w.Analysis.Places(ctx, subject, lsp.Definition)
	if err != nil || len(defined.Items) == 0 {
		return false
	}
	for _, place := range defined.Items {
		isAnother := func(other match) bool {
			if place.Path == s.Path {
				return isFunction && other.Path == s.Path && other.Line == place.Line && other.Line != s.Line
			}
			return other.Path == place.Path
		}
		if !slices.ContainsFunc(all, isAnother) {
			return false
		}
	}
	return true
}

package symbols

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"codeintel/core/workspace"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// Ambiguous is the code for a name that means several things.
const Ambiguous model.Code = "ambiguous"

const (
	shownCandidates = 20
	// useLimit is how many uses of a name in one file are followed to their definitions.
	useLimit = 50
)

// AmbiguousError lists what a name may mean.
type AmbiguousError struct {
	Name       string
	Total      int
	Candidates []model.Symbol
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%q matches %d symbols; give a name path, or add the path and line (and column) of one", e.Name, e.Total)
}

func (e *AmbiguousError) Unwrap() error { return &model.Problem{Code: Ambiguous, Reason: e.Error()} }

// name is a parsed name path.
type name struct {
	spelt    string
	parts    []string
	anchored bool // it starts at the file's top level
}

func parseName(spelt string) name {
	return name{spelt: spelt, parts: splitName(spelt), anchored: strings.HasPrefix(spelt, "/")}
}

// implBlock matches the name of a Rust impl block, which stands for its type in a name path.
var implBlock = regexp.MustCompile(`(^|/)impl(?:<[^/]*?>)? (?:[^/]* for )?&?(?:mut )?(?:\w+::)*(\w+)[^/]*`)

// splitName takes Class/method, Class.method, Class::method and (*Class).method alike.
func splitName(spelt string) []string {
	parts := strings.FieldsFunc(implBlock.ReplaceAllString(spelt, "$1$2"), func(r rune) bool { return strings.ContainsRune("/.:(*)", r) })
	if len(parts) == 0 {
		return []string{spelt}
	}
	return parts
}

func (n name) last() string { return n.parts[len(n.parts)-1] }

func (n name) matches(symbol model.Symbol, parents []model.Symbol) bool {
	if !strings.Contains(symbol.Name, n.last()) || implBlock.MatchString(symbol.Name) {
		return false
	}
	var parts []string
	for _, s := range append(slices.Clip(parents), symbol) {
		if strings.ContainsAny(s.Name, "\"'`") || strings.HasSuffix(s.Name, " callback") {
			parts = append(parts, s.Name) // a description, such as: test("a.b") callback
		} else {
			parts = append(parts, splitName(model.BareName(implBlock.ReplaceAllString(s.Name, "$2")))...)
		}
	}
	extra := len(parts) - len(n.parts)
	return extra >= 0 && (extra == 0 || !n.anchored) && slices.Equal(parts[extra:], n.parts)
}

// match is a declaration of the name. One inside a function counts only if there is no other.
type match struct {
	model.Symbol
	local bool
}

func (n name) in(outline Outline) []match {
	var found []match
	for symbol, parents := range outline.All() {
		if n.matches(symbol, parents) {
			// The members of an object literal are no more public than locals.
			local := slices.ContainsFunc(parents, IsCallable) || IsValue(symbol) && slices.ContainsFunc(parents, IsValue)
			found = append(found, match{symbol, local})
		}
	}
	return found
}

// Declarations lists the declarations of a name in a file or under a folder.
func Declarations(ctx context.Context, w *workspace.Workspace, scope, spelt string) ([]model.Symbol, []model.Gap, error) {
	return declarations(ctx, w, scope, parseName(spelt))
}

func declarations(ctx context.Context, w *workspace.Workspace, scope string, n name) ([]model.Symbol, []model.Gap, error) {
	files, gaps, err := w.Mentioning(ctx, w.Sources(scope), strings.Join(n.parts, " "))
	if err != nil {
		return nil, nil, err
	}
	if !w.Serves(scope) {
		files = slices.DeleteFunc(files, func(path string) bool { return !mayDeclare(path, n.last()) })
	} else if len(files) == 0 {
		files = []string{scope}
	}
	var found []match
	var failure error
	for _, path := range files {
		outline, err := OutlineOf(ctx, w, path)
		switch {
		case ctx.Err() != nil, model.Is(err, model.Timeout):
			return nil, nil, cmp.Or(err, ctx.Err())
		case err != nil:
			failure, gaps = err, AddGaps(gaps, model.Gap{Kind: "server", Reason: "some files were not searched: " + err.Error()})
		}
		found = append(found, n.in(outline)...)
	}
	if len(found) == 0 && failure != nil {
		return nil, nil, failure
	}
	return distinct(ctx, w, found), gaps, nil
}

// distinct drops locals beside wider declarations, repeats such as overloads, and imports.
func distinct(ctx context.Context, w *workspace.Workspace, found []match) []model.Symbol {
	anyWide := slices.ContainsFunc(found, func(m match) bool { return !m.local })
	var symbols []model.Symbol
	for _, m := range found {
		last := len(symbols) - 1
		switch {
		case m.local && anyWide:
		case !m.local && last >= 0 && symbols[last].Path == m.Path && symbols[last].NamePath() == m.NamePath():
			if lines(m.Extent) > lines(symbols[last].Extent) {
				symbols[last] = m.Symbol // the one with a body
			}
		default:
			symbols = append(symbols, m.Symbol)
		}
	}
	if len(symbols) == 1 {
		return symbols
	}
	all := slices.Clone(symbols)
	return slices.DeleteFunc(symbols, func(s model.Symbol) bool {
		return (s.Kind == "variable" || isPrototype(s)) && leadsElsewhere(ctx, w, s, all)
	})
}

func lines(e model.Extent) int { return e.End.Line - e.Start.Line }

func leadsElsewhere(ctx context.Context, w *workspace.Workspace, s model.Symbol, others []model.Symbol) bool {
	subject, err := SubjectOf(s.Location)
	if err != nil {
		return false
	}
	places, _, _ := Locate(ctx, w, subject, lsp.Definition) // in doubt it stays a candidate
	return len(places) > 0 && !slices.ContainsFunc(places, func(p model.Location) bool {
		return p.Path == s.Path || !slices.ContainsFunc(others, func(o model.Symbol) bool { return o.Path == p.Path })
	})
}

func inFolder(ctx context.Context, w *workspace.Workspace, dir string, n name) (Subject, error) {
	found, gaps, err := declarations(ctx, w, dir, n)
	if err != nil {
		return Subject{}, err
	}
	if len(found) == 0 {
		return Subject{}, notFound(w, n, dir, w.Sources(dir), gaps)
	}
	subject, err := only(n, found)
	subject.Gaps = gaps
	return subject, err
}

func only(n name, found []model.Symbol) (Subject, error) {
	if len(found) == 1 {
		return subjectOfSymbol(found[0])
	}
	shown := slices.Clone(found[:min(len(found), shownCandidates)])
	for i := range shown {
		shown[i].Children = nil
	}
	return Subject{}, &AmbiguousError{Name: n.spelt, Total: len(found), Candidates: shown}
}

// inFile prefers what is on the given line, then a declaration, then a use.
func inFile(ctx context.Context, w *workspace.Workspace, path string, n name, target Target) (Subject, error) {
	outline, err := OutlineOf(ctx, w, path)
	if model.Is(err, model.Unsupported) && w.Serves(path) {
		outline.Text, err = text.Read(path)
	}
	if err != nil {
		return Subject{}, err
	}
	declared := n.in(outline)
	var uses []Subject
	for at := range text.Occurrences(outline.Text.String(), n.last()) {
		use := subjectAt(path, outline.Text, model.Offset(at))
		if target.Line == 0 || use.Line == target.Line && (target.Column == 0 || use.Contains(model.Position{Line: use.Line, Column: target.Column})) {
			uses = append(uses, use)
		}
		if len(uses) == useLimit {
			break
		}
	}
	if target.Line > 0 {
		if len(uses) > 0 {
			return amongUses(ctx, w, n, outline, uses)
		}
		declared = slices.DeleteFunc(declared, func(m match) bool { return target.Line < m.Extent.Start.Line || m.Extent.End.Line < target.Line })
	}
	switch {
	case len(declared) > 0:
		return only(n, distinct(ctx, w, declared))
	case len(uses) > 0:
		return amongUses(ctx, w, n, outline, uses)
	case target.Line > 0:
		return Subject{}, model.Problemf(model.NotFound, "%q is not at line %d of %s; leave the line out, or correct it", n.spelt, target.Line, w.Root.Rel(path))
	}
	return Subject{}, notFound(w, n, path, []string{path}, nil)
}

// amongUses settles which of a word's occurrences is meant: any, if all lead to one definition.
func amongUses(ctx context.Context, w *workspace.Workspace, n name, outline Outline, uses []Subject) (Subject, error) {
	var meanings []model.Location
	var found []model.Symbol
	for _, use := range uses {
		places, _, err := Locate(ctx, w, use, lsp.Definition)
		if err != nil {
			return Subject{}, err
		}
		symbol, declares := outline.DeclaredAt(use.Start())
		if declares = declares && symbol.Start() == use.Start(); declares && len(places) == 0 {
			places = []model.Location{use.Location}
		}
		if len(places) == 0 || slices.Contains(meanings, places[0]) || !n.names(ctx, w, places[0]) {
			continue // a comment, a repeat, or another class's member
		}
		if !declares {
			symbol = model.Symbol{Name: use.Name, Location: use.Location, Extent: model.Extent{Start: use.Start(), End: use.End()}}
		}
		meanings, found = append(meanings, places[0]), append(found, symbol)
	}
	if len(found) == 0 {
		return Subject{}, model.Problemf(model.NotFound, "%q stands in %s, but not as code that the server can resolve; check the name and the imports",
			n.spelt, w.Root.Rel(uses[0].Path))
	}
	return only(n, found)
}

// names reports whether the qualifiers of a name path fit the declaration at a place.
func (n name) names(ctx context.Context, w *workspace.Workspace, place model.Location) bool {
	if len(n.parts) == 1 {
		return true
	}
	outline, _ := OutlineOf(ctx, w, place.Path) // without one, nothing shows that they fit
	qualifier := n.parts[len(n.parts)-2]
	return slices.ContainsFunc(n.in(outline), func(m match) bool { return m.Extent.Contains(place.Start()) }) ||
		outline.Enclosing(place.Start()) == "" && text.IndexWord(place.Path, qualifier) >= 0 // module.function
}

func notFound(w *workspace.Workspace, n name, scope string, files []string, gaps []model.Gap) error {
	reason := fmt.Sprintf("no symbol %q is declared in %s", n.spelt, w.Root.Rel(scope))
	if scope == w.Root.String() {
		reason = fmt.Sprintf("no symbol %q is declared in the project", n.spelt)
	}
	if len(gaps) > 0 {
		reason += " (but " + gaps[0].Reason + ")"
	}
	const sampled = 2000
	near := text.Nearest(n.last(), func(yield func(string) bool) {
		for _, path := range files[:min(len(files), sampled)] {
			content, _ := text.ReadBytes(path, text.MaxFileBytes) // suggestions only
			for word := range text.Words(string(content)) {
				if !yield(word) {
					return
				}
			}
		}
	}, 3)
	if len(near) > 0 {
		return model.Problemf(model.NotFound, "%s; similar names: %s", reason, strings.Join(near, ", "))
	}
	return model.Problemf(model.NotFound, "%s; check the name, or for a dependency's symbol add the path of a file that uses it", reason)
}

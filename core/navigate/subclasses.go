package navigate

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// deriveImplementations serves a server that cannot: a class's are the classes that
// name it as a base, at any remove, and a member's are theirs of the same name.
func deriveImplementations(ctx context.Context, w *session.Workspace, subject analysis.Subject) ([]model.Location, model.Gaps, error) {
	declared, outline, err := w.Analysis.Declaration(ctx, subject)
	if err != nil {
		return nil, nil, err
	}
	class, member := declared, ""
	for symbol, parents := range outline.All() {
		if symbol.Location == declared.Location && declared.Kind != "class" && len(parents) > 0 {
			class, member = parents[len(parents)-1], declared.Name
		}
	}
	bases, inParentheses := basesOf(class, outline.Text)
	if class.Kind != "class" || !inParentheses && !strings.HasPrefix(bases, ":") {
		return nil, nil, model.Problemf(model.Unsupported,
			"the server offers no implementations, and they can be derived only for a class or its member; ask for references")
	}
	var gaps model.Gaps
	if text.IndexWord(bases, "Protocol") >= 0 {
		gaps = append(gaps, model.Gap{Kind: model.GapStructural, Reason: "classes that fit this protocol without naming it as a base are not listed"})
	}

	var found []model.Location
	family := []model.Symbol{class}
	for i := 0; i < len(family); i++ {
		children, missed, err := subclasses(ctx, w, family[i])
		if err != nil {
			return nil, nil, err
		}
		gaps.Add(missed...)
		for _, child := range children {
			if slices.ContainsFunc(family, func(s model.Symbol) bool { return s.Location == child.Location }) {
				continue
			}
			family = append(family, child)
			if member == "" {
				found = append(found, child.Location)
			} else if j := slices.IndexFunc(child.Children, func(s model.Symbol) bool { return s.Name == member }); j >= 0 {
				found = append(found, child.Children[j].Location)
			}
		}
	}
	return lsp.SortLocations(found), gaps, nil
}

func subclasses(ctx context.Context, w *session.Workspace, class model.Symbol) ([]model.Symbol, model.Gaps, error) {
	subject, err := w.Analysis.SubjectOf(class.Location)
	if err != nil {
		return nil, nil, err
	}
	uses, err := w.Analysis.Find(ctx, subject, lsp.References)
	if err != nil {
		return nil, nil, err
	}
	var children []model.Symbol
	gaps := uses.Gaps
	for _, use := range uses.Items {
		outline, err := w.Analysis.OutlineOf(ctx, use.Path)
		if err != nil {
			return nil, nil, err
		}
		for symbol := range outline.All() {
			if symbol.Kind == "class" && symbol.Extent.Contains(use.Start()) && isBase(symbol, outline.Text, use) {
				children = append(children, symbol)
			}
		}
		if strings.Contains(use.Text, class.Name+" as ") || strings.HasSuffix(strings.TrimSpace(use.Text), "= "+class.Name) {
			gaps.Add(model.Gap{Kind: model.GapAlias, Reason: aliasReason(w, class, use)})
		}
	}
	return children, slices.DeleteFunc(gaps, func(g model.Gap) bool { return g.Reason == "" }), nil
}

// aliasReason is "" for a re-export under the same name, which references follow.
func aliasReason(w *session.Workspace, class model.Symbol, use model.Location) string {
	if text.IndexWord(use.Text, class.Name+" as "+class.Name) >= 0 {
		return ""
	}
	use.Path = w.Root.Rel(use.Path)
	return class.Name + " gets another name at " + use.Place() + "; subclasses of that name may be missing"
}

// basesOf is a class's header from after its name and type parameters. It is the
// parenthesised list if there is one.
func basesOf(class model.Symbol, content *text.Text) (bases string, inParentheses bool) {
	at, _ := content.Offset(class.End()) // the outline is of this text
	rest := content.String()[at:]
	depth := 0
	for i, r := range rest {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if depth == 0 && r == ')' {
			return rest[:i+1], true
		}
		if depth == 0 && (r == ':' || r == '{') {
			return rest[i : i+1], false
		}
	}
	return "", false
}

// isBase reports whether a use stands directly in a class's list of bases.
func isBase(class model.Symbol, content *text.Text, use model.Location) bool {
	bases, inParentheses := basesOf(class, content)
	from, _ := content.Offset(class.End())
	at, err := content.Offset(use.Start())
	if err != nil || !inParentheses || at < from || int(at-from) >= len(bases) {
		return false
	}
	before := bases[:at-from]
	argument := before[strings.LastIndexAny(before, "(,")+1:]
	return strings.Count(before, "(")-strings.Count(before, ")") == 1 &&
		strings.Count(before, "[") == strings.Count(before, "]") && !strings.Contains(argument, "=")
}

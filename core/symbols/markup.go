package symbols

import (
	"context"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// asScriptsSpellIt leads from a part of user-name, in a component's markup, to a userName that means the same.
// A search or a rename would otherwise be about the one word.
func asScriptsSpellIt(ctx context.Context, w *session.Workspace, subject analysis.Subject) (analysis.Subject, error) {
	if project.LanguageOf(subject.Path).Host() == "" {
		return subject, nil
	}
	before, after := subject.Source.Around(subject.Offset, subject.Offset)
	isPart := func(r rune) bool { return r == '-' || text.IsWordRune(r) }
	start, end := len(strings.TrimRightFunc(before, isPart)), len(after)-len(strings.TrimLeftFunc(after, isPart))
	written := before[start:] + after[:end]
	if !strings.Contains(strings.Trim(written, "-"), "-") {
		return subject, nil
	}
	for _, feature := range []lsp.Feature{lsp.Definition, lsp.References} {
		places, err := w.Analysis.Places(ctx, subject, feature) // the call's own search reports gaps
		if err != nil {
			return subject, err
		}
		for _, place := range places.Items {
			other, err := w.Analysis.SubjectOf(place)
			if err == nil && strings.EqualFold(other.Name, strings.ReplaceAll(written, "-", "")) {
				return other, nil
			}
		}
	}
	return subject, nil
}

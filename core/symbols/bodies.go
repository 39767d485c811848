package symbols

import (
	"context"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/lang"
	"codeintel/lsp"
)

// Definitions finds where a subject is declared. A body comes before a prototype or a stub.
func Definitions(
	ctx context.Context, w *session.Workspace, subject analysis.Subject,
) (model.Found[model.Location], error) {
	found, err := w.Analysis.Places(ctx, subject, lsp.Definition)
	if err != nil || !project.LanguageOf(subject.Path).Prototypes {
		found.Items = bodiesFirst(found.Items, func(place model.Location) bool { return !lang.IsStub(place.Path) })
		return found, err
	}
	// Asked at either of the two, such a server names the other.
	if isFunctionName(ctx, w, subject) {
		found.Items = append(found.Items, subject.Location)
	}
	isBody := func(place model.Location) bool { return !isPrototype(ctx, w, place) }
	if len(found.Items) > 0 && !slices.ContainsFunc(found.Items, isBody) && w.View.Owns(found.Items[0].Path) {
		bodies, err := bodiesOf(ctx, w, found.Items[0])
		if err != nil {
			return found, err
		}
		found.Items = append(found.Items, bodies.Items...)
		found.Gaps.Add(bodies.Gaps...)
	}
	found.Items = bodiesFirst(lsp.SortLocations(found.Items), isBody)
	return found, nil
}

func bodiesFirst(places []model.Location, isBody func(model.Location) bool) []model.Location {
	var bodies, others []model.Location
	for _, place := range places {
		if isBody(place) {
			bodies = append(bodies, place)
		} else {
			others = append(others, place)
		}
	}
	return append(bodies, others...)
}

// Body moves a subject from a prototype or a stub, or from a use of one, to the definition that has the code.
func Body(ctx context.Context, w *session.Workspace, subject analysis.Subject) (analysis.Subject, error) {
	hasPrototypes := project.LanguageOf(subject.Path).Prototypes
	if subject.Kind != "" && !hasPrototypes && (!lang.IsStub(subject.Path) || w.View.Owns(subject.Path)) {
		return subject, nil
	}
	defined, err := Definitions(ctx, w, subject)
	if err != nil || len(defined.Items) == 0 {
		return subject, err
	}
	outline, _ := w.Analysis.OutlineOf(ctx, defined.Items[0].Path) // without it, the subject stays
	symbol, declared := outline.DeclaredAt(defined.Items[0].Start())
	if !declared || hasPrototypes && !analysis.IsCallable(symbol) {
		return subject, nil
	}
	subject.Gaps.Add(defined.Gaps...)
	return subjectOf(w, symbol, subject.Gaps)
}

func isFunctionName(ctx context.Context, w *session.Workspace, subject analysis.Subject) bool {
	outline, _ := w.Analysis.OutlineOf(ctx, subject.Path) // the server's own answer stands without it
	symbol, declared := outline.DeclaredAt(subject.Start())
	return declared && analysis.IsCallable(symbol)
}

func isPrototype(ctx context.Context, w *session.Workspace, place model.Location) bool {
	content, err := w.View.Text(place.Path)
	return err == nil && lang.IsPrototype(ctx, w.Analysis.SourceFile(place.Path, content), place.Line)
}

// bodiesOf finds a prototype's body in the files that its server has not seen yet: those functions of its name
// for which the server names that prototype.
func bodiesOf(
	ctx context.Context, w *session.Workspace, prototype model.Location,
) (model.Found[model.Location], error) {
	var found model.Found[model.Location]
	announced, err := w.Analysis.SubjectOf(prototype)
	if err != nil || announced.Name == "" {
		return found, err
	}
	namesakes, err := declarations(ctx, w, w.View.Checkout(prototype.Path), parseName(announced.Name))
	if err != nil {
		return found, err
	}
	found.Gaps = namesakes.Gaps
	for _, m := range namesakes.Items {
		body, err := w.Analysis.SubjectOf(m.Location)
		if err != nil {
			return found, err
		}
		other, err := w.Analysis.Places(ctx, body, lsp.Definition)
		if err != nil {
			return found, err
		}
		isAnnounced := func(place model.Location) bool { return place.Compare(announced.Location) == 0 }
		if slices.ContainsFunc(other.Items, isAnnounced) {
			found.Items = append(found.Items, body.Location)
		}
	}
	return found, nil
}

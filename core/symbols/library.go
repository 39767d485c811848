package symbols

import (
	"context"
	"maps"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
)

// imported finds a name as the project's code would import it: from a library in its installed version, or
// through a package that passes it on. A server is shown a file with such an import added, in the trial lane.
func imported(ctx context.Context, w *session.Workspace, dir string, n name) (model.Found[model.Symbol], error) {
	var found model.Found[model.Symbol]
	if len(n.Parts) == 1 || n.Anchored || n.File != "" {
		return found, nil
	}
	importers, err := importersFor(ctx, w, dir, n)
	if err != nil {
		return found, err
	}
	for _, path := range importers {
		places, err := probe(ctx, w, path, n)
		if ctx.Err() != nil {
			return found, ctx.Err()
		}
		if err != nil {
			found.Gaps.Add(model.GapAt(model.GapServer, []string{w.Root.Rel(path)},
				"its libraries were not searched: "+model.AsProblem(err).Reason))
		}
		if len(places) == 0 {
			continue
		}
		place := asImported(places)
		symbol, fits := declaredAt(ctx, w, place, n)
		if !fits {
			continue
		}
		found.Items = append(found.Items, symbol)
		hasSource := slices.ContainsFunc(places, func(other servers.Place) bool { return !lang.IsStub(other.Path) })
		if caveat := lang.LibraryCaveat(place.Path); caveat != "" && !hasSource {
			found.Gaps.Add(model.Gap{Kind: model.GapProject, Reason: caveat})
		}
	}
	return found, nil
}

// importersFor picks a file of each language from which to import: one that spells the name's beginning, if any does.
func importersFor(ctx context.Context, w *session.Workspace, dir string, n name) ([]string, error) {
	files := slices.DeleteFunc(w.Servers.Sources(dir).Items, func(path string) bool { return !lang.CanProbe(path) })
	for _, words := range []string{n.Parts[0] + " " + n.Parts[1], n.Parts[0]} {
		spelling, err := w.View.Spelling(ctx, model.Found[string]{Items: files}, words)
		if err != nil {
			return nil, err
		}
		if len(spelling.Items) > 0 {
			files = spelling.Items
			break
		}
	}
	byLanguage := map[string]string{}
	for _, path := range slices.Backward(files) {
		byLanguage[project.LanguageOf(path).Name] = path
	}
	return slices.Sorted(maps.Values(byLanguage)), nil
}

// probe asks where the first of the language's ways to import a name leads.
func probe(ctx context.Context, w *session.Workspace, path string, n name) (places []servers.Place, err error) {
	content, err := w.View.Text(path)
	if err != nil {
		return nil, err
	}
	trial := lang.ProbeFor(path, content.String(), n.spelt)
	if len(trial.Names) == 0 {
		return nil, nil
	}
	overlay := project.Overlay{path: text.New(trial.Text)}
	err = w.Servers.Try(ctx, overlay, []string{path}, func(t servers.Trial) (err error) {
		for _, at := range trial.Names {
			places, err = t.Definitions(ctx, at)
			places = slices.DeleteFunc(places, func(place servers.Place) bool {
				return place.Path == path && !trial.IsOriginal(place.At)
			})
			if err != nil || len(places) > 0 {
				return err
			}
		}
		return nil
	})
	return places, err
}

// asImported is the place to which the project's uses lead: a stub, if the library has one.
func asImported(places []servers.Place) servers.Place {
	stub := slices.IndexFunc(places, func(place servers.Place) bool { return lang.IsStub(place.Path) })
	return places[max(stub, 0)]
}

// declaredAt describes what a probe led to. In the project's own code it must have the very name that was
// asked for: a member that a class only inherits is a near match.
func declaredAt(ctx context.Context, w *session.Workspace, place servers.Place, n name) (model.Symbol, bool) {
	content, err := w.View.Text(place.Path)
	if err != nil {
		return model.Symbol{}, false
	}
	subject := analysis.SubjectAt(place.Path, content, place.At)
	outline, _ := w.Analysis.OutlineOf(ctx, place.Path) // the place is right without it
	symbol, isDeclared := outline.DeclaredAt(subject.Start())
	switch {
	case subject.Name != n.Name() && subject.Start() == model.Position{Line: 1, Column: 1}:
		return fileSymbol(place.Path), true
	case !isDeclared:
		extent := model.Extent{Start: subject.Start(), End: subject.End()}
		return model.Symbol{Name: subject.Name, Location: subject.Location, Extent: extent}, true
	case !w.View.Owns(place.Path):
		return symbol, true
	}
	owners := partsOf(symbol, outline.Around(symbol))
	return symbol, len(owners) == 1 || owners[len(owners)-2] == n.Parts[len(n.Parts)-2]
}

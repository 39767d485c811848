package analysis

import (
	"context"
	"regexp"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// doorTries is how many of a file's occurrences of a name are followed to their definition.
const doorTries = 8

var commonJSExport = regexp.MustCompile(`\bmodule\.exports\b|\bexports\.\w`)

// hasOtherDoors reports whether a server may know a declaration as two symbols, and
// so find only some uses from either: under a linked path, or as a CommonJS export.
func (a *Analyzer) hasOtherDoors(origin Subject) bool {
	return len(a.View.Watcher.Aliases(origin.Path)) > 0 || commonJSExport.MatchString(origin.Source.String())
}

// throughOtherDoors repeats a query from each file that the references so far have
// missed, but in which the name leads to one of them.
func throughOtherDoors(ctx context.Context, session *lsp.Session, doc lsp.Document, subject Subject, files []string, query Query) error {
	known, err := session.Locations(ctx, lsp.References, doc, subject.Offset)
	if err != nil {
		return err
	}
	for _, path := range files[:min(len(files), includeLimit)] {
		if slices.ContainsFunc(known, func(l model.Location) bool { return l.Path == path }) {
			continue
		}
		other, err := session.Open(path)
		if err != nil {
			continue // Cover has made it a gap
		}
		at, found, err := door(ctx, session, other, subject.Name, known)
		if found {
			var more []model.Location
			if more, err = session.Locations(ctx, lsp.References, other, at); err == nil {
				known, err = append(known, more...), query(ctx, session, other, at)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func door(ctx context.Context, session *lsp.Session, doc lsp.Document, name string, known []model.Location) (model.Offset, bool, error) {
	occurrences := slices.Collect(text.Occurrences(doc.Text.String(), name))
	for _, at := range occurrences[:min(len(occurrences), doorTries)] {
		places, err := session.Locations(ctx, lsp.Definition, doc, model.Offset(at))
		if err != nil {
			return 0, false, err
		}
		if slices.ContainsFunc(places, func(place model.Location) bool { return slices.Contains(known, place) }) {
			return model.Offset(at), true, nil
		}
	}
	return 0, false, nil
}

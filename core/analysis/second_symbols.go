package analysis

import (
	"context"
	"fmt"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// secondSymbolTries is how many of a file's occurrences of a name are followed to their definition.
const secondSymbolTries = 50

// secondSymbols repeats a query wherever a server has made a second symbol of one declaration,
// since it finds only some of the uses from each.
type secondSymbols struct {
	*useSearch
	session *lsp.Session
	query   serverQuery
	// known are the references of the symbols that have been asked about.
	known []model.Location
}

// withSecondSymbols extends a query to them. There may be one anywhere if the declaration is also known
// under a linked path or the language says so, and there is one at each rebinding of the name.
func (s *useSearch) withSecondSymbols(ctx context.Context, feature lsp.Feature, query serverQuery) serverQuery {
	anywhere := s.exports.SecondSymbols || len(s.View.Watcher.Aliases(s.origin.Path)) > 0
	var rebindings map[string][]model.Offset
	if feature == lsp.References {
		rebindings = s.rebindings(ctx)
	}
	if !anywhere && len(rebindings) == 0 {
		return query
	}
	return func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
		if !session.Supports(lsp.References) {
			return query(ctx, session, doc, at)
		}
		second := secondSymbols{useSearch: s, session: session, query: query}
		if err := second.ask(ctx, doc, at); err != nil {
			return err
		}
		for _, path := range s.files[:min(len(s.files), includeLimit)] {
			if err := second.askIn(ctx, path, rebindings[path], anywhere); err != nil {
				return err
			}
		}
		return nil
	}
}

// rebindings lists, by file, the imports of the name that the server takes for new variables.
func (s *useSearch) rebindings(ctx context.Context) map[string][]model.Offset {
	modules, found := lang.ModulesOf(s.origin.Path)
	if !found || s.origin.Name == "" {
		return nil
	}
	byFile := map[string][]model.Offset{}
	for _, path := range s.files {
		content, err := s.View.Text(path)
		var places []model.Offset
		if err == nil {
			places, err = modules.Rebindings(ctx, s.SourceFile(path, content), s.origin.Name)
		}
		if err != nil {
			s.gaps.Add(notSearched(s.Root.Rel(path), err))
		}
		if len(places) > 0 {
			byFile[path] = places
		}
	}
	return byFile
}

// askIn tries a file's rebindings. With anywhere, it also tries the name's occurrences if no reference is there yet.
func (s *secondSymbols) askIn(ctx context.Context, path string, rebindings []model.Offset, anywhere bool) error {
	missed := anywhere && !slices.ContainsFunc(s.known, func(l model.Location) bool { return l.Path == path })
	if !missed && len(rebindings) == 0 {
		return nil
	}
	doc, err := s.session.Open(path)
	if err != nil {
		s.gaps.Add(notSearched(s.Root.Rel(path), err))
		return nil
	}
	for _, at := range rebindings {
		if _, err := s.askIfSame(ctx, doc, at); err != nil {
			return err
		}
	}
	if !missed {
		return nil
	}
	for i, at := range slices.Collect(text.Occurrences(doc.Text.String(), s.subject.Name)) {
		if i == secondSymbolTries {
			s.gaps.Add(model.GapAt(model.GapLimit, []string{s.Root.Rel(path)}, fmt.Sprintf(
				"the first %d occurrences of the name mean something else; search the text for the rest", i)))
			break
		}
		if same, err := s.askIfSame(ctx, doc, model.Offset(at)); same || err != nil {
			return err
		}
	}
	return nil
}

// askIfSame asks at a name whose definition is one of the known references.
func (s *secondSymbols) askIfSame(ctx context.Context, doc lsp.Document, at model.Offset) (same bool, err error) {
	declared, err := s.session.Locations(ctx, lsp.Definition, doc, at)
	if !slices.ContainsFunc(declared, func(place model.Location) bool { return slices.Contains(s.known, place) }) {
		return false, err
	}
	return true, s.ask(ctx, doc, at)
}

func (s *secondSymbols) ask(ctx context.Context, doc lsp.Document, at model.Offset) error {
	references, err := s.session.Locations(ctx, lsp.References, doc, at)
	if err != nil {
		return err
	}
	s.known = append(s.known, references...)
	return s.query(ctx, s.session, doc, at)
}

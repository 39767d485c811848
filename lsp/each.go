package lsp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// inFlight is how many questions of AskEach await their answers at once.
const inFlight = 16

// AskEach is Locations for many positions of one document, without a wait between them. Where the server refuses
// or does not offer it, the answer is empty. For Hover it is the position itself, if the server describes it.
func (s *Session) AskEach(
	ctx context.Context, f Feature, doc Document, positions []model.Offset,
) ([][]model.Location, error) {
	answers := make([][]model.Location, len(positions))
	if !s.supports(f) {
		return answers, nil
	}
	places := make([]oneOrMany[wireLocation], len(positions))
	hovers := make([]struct{ Contents oneOrMany[looseText] }, len(positions))
	asking, ctx := safe.NewTasks(ctx, inFlight)
	for i, position := range positions {
		var reply any = &places[i]
		if f == Hover {
			reply = &hovers[i]
		}
		asking.Go(func() error {
			err := s.call(ctx, f.method, s.at(doc, position), reply)
			if refusal := new(replyError); errors.As(err, &refusal) {
				return nil
			}
			return err
		})
	}
	if err := asking.Wait(); err != nil {
		return nil, err
	}
	hasText := func(t looseText) bool { return strings.TrimSpace(string(t)) != "" }
	for i, position := range positions {
		if slices.ContainsFunc(hovers[i].Contents, hasText) {
			answers[i] = []model.Location{doc.Text.Location(doc.Path, position, position)}
		}
		for _, place := range places[i] {
			within := cmp.Or(place.TargetSelectionRange, place.TargetRange, place.Range, &wireRange{})
			if location, ok := s.locate(cmp.Or(place.TargetURI, place.URI), *within); ok {
				answers[i] = append(answers[i], location)
			}
		}
	}
	return answers, nil
}

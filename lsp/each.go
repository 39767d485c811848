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

// knownLimit bounds the answers that are remembered.
const knownLimit = 20_000

// known holds the places that a server has given, until anything that it sees changes. An agent asks about one
// symbol in several ways, and a server may work each answer out anew.
type known struct {
	epoch  int64
	places map[knownQuestion]oneOrMany[wireLocation]
}

type knownQuestion struct {
	method, path string
	at           model.Offset
}

// knownPlaces is where this session may look up and keep answers. Those of a server that works unasked do not last.
func (s *Session) knownPlaces() map[knownQuestion]oneOrMany[wireLocation] {
	lasts := s.launch.WorksOnlyWhenAsked() && !s.trial && s.unfollowed == ""
	if !lasts || s.known.places == nil || s.known.epoch != s.docs.epoch || len(s.known.places) > knownLimit {
		s.known = known{s.docs.epoch, map[knownQuestion]oneOrMany[wireLocation]{}}
	}
	return s.known.places
}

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
	known := s.knownPlaces()
	asking, ctx := safe.NewTasks(ctx, inFlight)
	for i, position := range positions {
		places[i] = known[knownQuestion{f.method, doc.Path, position}]
		if len(places[i]) > 0 {
			continue
		}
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
		// A list of implementations grows with the files that the server is shown.
		if len(places[i]) > 0 && f != Implementation {
			known[knownQuestion{f.method, doc.Path, position}] = places[i]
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

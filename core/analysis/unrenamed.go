package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/lang"
)

var keepsOldName = &doubt{model.GapUnseenUses, "old name", "some uses may keep the old name"}

// Unrenamed names the uses, and the possible ones, that spell the subject's name and that a rename does not edit.
// Where renames are verified by the meaning of each spelling, it looks only for what has no meaning to the server.
func (a *Analyzer) Unrenamed(
	ctx context.Context, subject Subject, edits func(path string, at model.Offset) bool,
) (model.Gaps, error) {
	if lang.UseRulesOf(subject.Path) == nil {
		return nil, nil
	}
	q := newInquiry(a)
	isVerified := lang.NamingOf(subject.Path) != nil
	if isVerified && !q.mayBeInjected(ctx, subject) {
		return nil, nil
	}
	l, err := q.account(ctx, subject, forReferences)
	if err != nil {
		return nil, err
	}
	var places []model.Location
	for _, u := range l.uses {
		if !isVerified || u.Via == viaFixture {
			places = append(places, u.Location)
		}
	}
	for _, p := range l.possible {
		if !isVerified || p.doubt == unshared {
			places = append(places, p.Location)
		}
	}
	places = slices.DeleteFunc(places, func(place model.Location) bool {
		at, err := q.spotOf(place)
		return err == nil && (at.name() != subject.Name || !a.View.Owns(place.Path) || edits(place.Path, at.at))
	})
	if len(places) == 0 {
		return nil, nil
	}
	slices.SortFunc(places, model.Location.Compare)
	return model.Gaps{a.gapAt(keepsOldName, places)}, nil
}

// mayBeInjected reports whether the subject's file offers a framework something under the subject's name.
func (q *inquiry) mayBeInjected(ctx context.Context, subject Subject) bool {
	f := &sourceFile{path: subject.Path, text: subject.Source}
	q.parse(ctx, f)
	for _, implicit := range f.table.Implicit {
		if implicit.Provides == subject.Name {
			return true
		}
	}
	return false
}

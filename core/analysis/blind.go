package analysis

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// blindSpots names the lines that spell the subject, are not among its references,
// and lie where its language's server is known not to look.
func (a *Analyzer) blindSpots(ctx context.Context, subject Subject, found []model.Location) (model.Gaps, error) {
	language, _ := catalog.ForFile(subject.Path)
	spot := language.BlindSpot
	if spot.Reason == "" || subject.Name == "" {
		return nil, nil
	}
	sources := a.View.Files(a.Root.Checkout(subject.Path), func(path string) bool {
		other, _ := catalog.ForFile(path)
		return other.BlindSpot == spot
	})
	files, err := a.View.Spelling(ctx, sources, subject.Name) // the search has reported those it cannot read
	if err != nil {
		return nil, err
	}
	inFile, onLine := regexp.MustCompile(spot.File), regexp.MustCompile(spot.Line)
	var missed []string
	for _, path := range files.Items {
		content, err := a.View.Text(path)
		if err != nil || !inFile.MatchString(content.String()) {
			continue
		}
		for at := range text.Occurrences(content.String(), subject.Name) {
			line := content.Position(model.Offset(at)).Line
			listed := slices.ContainsFunc(found, func(l model.Location) bool { return l.Path == path && l.Line == line })
			if !listed && onLine.MatchString(content.Line(line)) {
				missed = append(missed, fmt.Sprintf("%s:%d", a.Root.Rel(path), line))
			}
		}
	}
	return blindSpot(spot.Reason, slices.Compact(missed)), nil
}

func blindSpot(reason string, lines []string) model.Gaps {
	if len(lines) == 0 {
		return nil
	}
	const named = 5
	return model.Gaps{{Kind: model.GapBlindSpot, Reason: fmt.Sprintf("%s; lines that spell the name and may be such (%d): %s",
		reason, len(lines), strings.Join(lines[:min(len(lines), named)], ", "))}}
}

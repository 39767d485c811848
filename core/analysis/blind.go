package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// namedLines is how many lines the reason of a gap names.
const namedLines = 5

// fileLine is a line of a root-relative file.
type fileLine struct {
	file string
	line int
}

// blindSpots names the lines that spell the subject, are not among its references,
// and lie where its language's server is known not to look.
func (s *useSearch) blindSpots(_ context.Context, references []model.Location) (model.Gaps, error) {
	spot := project.LanguageOf(s.subject.Path).BlindSpot
	if spot.Reason == "" {
		return nil, nil
	}
	listed := map[fileLine]bool{}
	for _, place := range references {
		listed[fileLine{s.Root.Rel(place.Path), place.Line}] = true
	}
	lines := s.linesSpelling(s.files, s.subject.Name, func(content *text.Text) func(string) bool {
		if !spot.File.MatchString(content.String()) {
			return nil
		}
		return spot.Line.MatchString
	})
	lines.Items = slices.DeleteFunc(lines.Items, func(line fileLine) bool { return listed[line] })
	return blindSpotGaps(spot.Reason, lines), nil
}

// blindCode is blindSpots for an answer that lists only some of the references. The server has seen them all.
func (s *useSearch) blindCode(ctx context.Context, found []model.Location) (model.Gaps, error) {
	if project.LanguageOf(s.subject.Path).BlindSpot.ImportsOnly {
		return nil, nil
	}
	gaps, err := s.blindSpots(ctx, append(slices.Clip(found), s.origin.Location))
	if len(gaps) == 0 {
		return nil, err
	}
	references, err := s.Find(ctx, s.subject, lsp.References)
	if err != nil {
		return nil, err
	}
	return s.blindSpots(ctx, slices.Concat(found, references.Items))
}

// linesSpelling lists the lines that spell a name and pass their file's test. A file with a nil test has none.
func (a *Analyzer) linesSpelling(
	files []string, name string, testFor func(*text.Text) func(line string) bool,
) (found model.Found[fileLine]) {
	for _, path := range files {
		content, err := a.View.Text(path)
		if err != nil {
			found.Gaps.Add(notSearched(a.Root.Rel(path), err))
			continue
		}
		passes := testFor(content)
		if passes == nil {
			continue
		}
		tested := 0
		for at := range text.Occurrences(content.String(), name) {
			line := content.Position(model.Offset(at)).Line
			if line != tested && passes(content.Line(line)) {
				found.Items = append(found.Items, fileLine{a.Root.Rel(path), line})
			}
			tested = line
		}
	}
	found.Items = slices.Compact(found.Items)
	return found
}

func blindSpotGaps(why string, lines model.Found[fileLine]) model.Gaps {
	gaps := lines.Gaps
	if len(lines.Items) > 0 {
		why = fmt.Sprintf("%s; lines that spell the name and may be such (%d): ", why, len(lines.Items))
		gaps.Add(gapAtLines(model.GapBlindSpot, why, lines.Items))
	}
	return gaps
}

// gapAtLines is a gap whose reason ends with the first of some lines.
func gapAtLines(kind model.GapKind, lead string, lines []fileLine) model.Gap {
	var files, places []string
	for _, line := range lines {
		files = append(files, line.file)
		if len(places) < namedLines {
			places = append(places, fmt.Sprintf("%s:%d", line.file, line.line))
		}
	}
	slices.Sort(files)
	gap := model.GapAt(kind, slices.Compact(files), "")
	gap.Reason = lead + strings.Join(places, ", ")
	return gap
}

package refactor

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"codeintel/edits"
	"codeintel/internal/root"
)

const diffPageBytes = 40_000

// Diff is one page of a proposal's whole diff. The pages join into it, and one may end within a line.
type Diff struct {
	ID   string `json:"id"`
	Diff string `json:"diff"`
	Next int    `json:"next,omitempty"`
}

// Text is the diff, and how to get the rest.
func (d Diff) Text() string {
	switch {
	case d.Next == 0:
		return d.Diff
	case strings.HasSuffix(d.Diff, "\n"):
		return fmt.Sprintf("%smore with start: %d", d.Diff, d.Next)
	}
	return fmt.Sprintf("%s\nthat line goes on; more with start: %d", d.Diff, d.Next)
}

// diffOf is worked out once, since a long diff is read in many pages.
func (p *proposal) diffOf(r root.Root, file edits.File) string {
	diff, known := p.diffs.Load(file.Path)
	if !known {
		diff = p.linked(file.Path).Diff(file.Diff(r))
		p.diffs.Store(file.Path, diff)
	}
	return diff.(string)
}

// diffPage is the page that begins at a piece. Shown gives a file's diff masked, so that no cut halves a secret.
func diffPage(id string, plan edits.Plan, shown func(edits.File) string, start int) Diff {
	var diff strings.Builder
	number := 0
	for _, file := range plan {
		for piece := range piecesOf(shown(file)) {
			if diff.Len()+len(piece) > diffPageBytes && number >= start {
				return Diff{ID: id, Diff: diff.String(), Next: number}
			}
			number++
			if number > start {
				diff.WriteString(piece)
			}
		}
	}
	return Diff{ID: id, Diff: diff.String()}
}

// piecesOf yields each line, and in parts one that no page would hold.
func piecesOf(diff string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(diff) {
			for line != "" {
				end := min(len(line), diffPageBytes)
				for end < len(line) && !utf8.RuneStart(line[end]) {
					end--
				}
				if !yield(line[:end]) {
					return
				}
				line = line[end:]
			}
		}
	}
}

package testrun

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
)

// Lines are some of one file's, as in "3, 7-9".
type Lines struct {
	Path  string `json:"path"`
	Lines string `json:"lines" cut:"200"`
}

// changedLines gives the lines that are new or differ, in each source file outside the tests.
func (r *run) changedLines(ctx context.Context) (map[string][]int, error) {
	changes, err := r.Analysis.ChangesSince(ctx, r.baseline, r.Root.String(), func(path string) bool {
		return r.View.Counts(path) && project.ClassOf(path) == project.Source && !lang.IsTestFile(r.Root.Rel(path))
	})
	changed := map[string][]int{}
	for _, change := range changes.Items {
		if lines := addedLines(change.Before, change.After); len(lines) > 0 && !change.Blind {
			changed[change.Path] = lines
		}
	}
	return changed, err
}

func addedLines(oldText, newText *text.Text) (lines []int) {
	// Joined afresh, so that a change of line endings changes no line.
	joined := func(t *text.Text) string {
		if t == nil {
			return ""
		}
		return strings.TrimSuffix(t.Lines(1, t.LineCount()), "\n") + "\n"
	}
	before, line, at := joined(oldText), 1, 0
	for _, edit := range udiff.Lines(before, joined(newText)) {
		line += strings.Count(before[at:edit.Start], "\n")
		for range strings.Count(edit.New, "\n") {
			lines = append(lines, line)
			line++
		}
		at = edit.End
	}
	return lines
}

func (r *run) noteLines(a *attempt) {
	for path, lines := range a.Ran {
		for line, ran := range lines {
			r.ran.NoteLine(path, line, ran)
		}
	}
}

// linesNotRun lists the changed lines with code that no command ran.
func (r *run) linesNotRun() (files []Lines) {
	for _, path := range slices.Sorted(maps.Keys(r.ran.Ran)) {
		missed := slices.DeleteFunc(slices.Clone(r.changed[path]), func(line int) bool {
			ran, hasCode := r.ran.Ran[path][line]
			return ran || !hasCode
		})
		if len(missed) > 0 {
			files = append(files, Lines{r.Root.Rel(path), ranges(missed)})
		}
	}
	return files
}

func ranges(lines []int) string {
	var parts []string
	for len(lines) > 0 {
		length := 1
		for length < len(lines) && lines[length] == lines[0]+length {
			length++
		}
		part := fmt.Sprint(lines[0])
		if length > 1 {
			part += fmt.Sprint("-", lines[length-1])
		}
		parts, lines = append(parts, part), lines[length:]
	}
	return strings.Join(parts, ",")
}

package main

import (
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/present"
	"codeintel/internal/model"
)

// Up to fewFindings are printed one by one. Of more, the text has about this many bytes.
const fewFindings, errorBytes, warningBytes = 20, 5000, 1500

// sameCause is findings that differ only in their places and in the names that they quote.
type sameCause []model.Diagnostic

func byCause(found []model.Diagnostic, keyOf func(model.Diagnostic) string) (causes []sameCause) {
	index := map[string]int{}
	for _, d := range found {
		key := keyOf(d)
		if _, known := index[key]; !known {
			index[key] = len(causes)
			causes = append(causes, nil)
		}
		causes[index[key]] = append(causes[index[key]], d)
	}
	return causes
}

// findingLines gives errors in full and warnings in brief, each cause once, unless all are asked for.
// The paths of one command share the room.
func findingLines(found []model.Diagnostic, all bool, paths int) (lines []string) {
	var errors, others []model.Diagnostic
	for _, d := range found {
		if all || len(found) <= fewFindings {
			lines = append(lines, place(d.Location)+": "+present.Finding(d))
		} else if d.Severity == model.Error {
			errors = append(errors, d)
		} else {
			d.Message, _, _ = strings.Cut(d.Message, "\n")
			others = append(others, d)
		}
	}
	sameMessage := func(d model.Diagnostic) string { return d.Code + d.Message }
	sameWording := func(d model.Diagnostic) string { return string(d.Severity) + d.Code + analysis.Wording(d.Message) }
	errorLines, errorsLeft := causeLines(byCause(errors, sameMessage), errorBytes/paths)
	otherLines, othersLeft := causeLines(byCause(others, sameWording), warningBytes/paths)
	lines = append(append(lines, errorLines...), otherLines...)
	if errorsLeft+othersLeft > 0 {
		lines = append(lines, "not listed: "+present.Totals(errorsLeft, othersLeft)+"; --all prints every one")
	}
	return lines
}

// causeLines also counts the findings whose places it leaves out.
func causeLines(causes []sameCause, room int) (lines []string, left int) {
	for _, cause := range causes {
		line := place(cause[0].Location) + ": " + present.Finding(cause[0])
		if len(cause) > 1 {
			line += " (and " + present.Count(len(cause)-1, "more place") + ")"
		}
		left += len(cause)
		if room > 0 {
			lines = append(lines, line)
			room -= len(line)
			left--
		}
	}
	return lines, left
}

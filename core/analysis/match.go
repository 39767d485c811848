package analysis

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// Findings are those on one text.
type Findings struct {
	Text        *text.Text
	Diagnostics []model.Diagnostic
}

// Match pairs each later finding with the earlier one that it continues, by index, or with -1 if it
// is new. One that only moved is not new; with renamed, neither is one that only quotes another name.
func Match(earlier, later Findings, renamed bool) []int {
	old, current := earlier.Diagnostics, later.Diagnostics
	if len(old) == 0 || len(current) == 0 {
		return slices.Repeat([]int{-1}, len(current))
	}
	oldPlaces, newPlaces := alignLines(earlier.Text, later.Text)
	type key struct {
		severity                    model.Severity
		source, code, message, line string
		place, column               int
	}
	shorten := lineShortener()
	keyOf := func(d model.Diagnostic, places []int, pass int) key {
		d.Text = shorten(d.Text)
		k := key{severity: d.Severity, source: d.Source, code: d.Code, message: d.Message}
		switch place := places[min(d.Line, len(places)-1)]; pass {
		case 0: // on the same line, or among the lines that replaced it
			k.place, k.column, k.line = place, d.Column, d.Text
		case 1: // on a line that moved, or was indented
			k.line = strings.TrimSpace(d.Text)
		case 2: // on a line that was rewritten
			k.place = place
		case 3: // untouched and still wrong in the same way, though a name in the message changed
			k.place, k.column, k.line, k.message = place, d.Column, d.Text, Wording(d.Message)
		case 4: // on a line in which a name was replaced, and wrong in the same way
			k.place, k.message = place, Wording(d.Message)
		}
		return k
	}
	passes := 4
	if renamed {
		passes++
	}
	return model.Pair(old, current, passes,
		func(d model.Diagnostic, pass int) key { return keyOf(d, oldPlaces, pass) },
		func(d model.Diagnostic, pass int) key { return keyOf(d, newPlaces, pass) })
}

// lineShortener stands a digest in for a very long line, which each of its findings would otherwise hash again.
func lineShortener() func(line string) string {
	const longest = 1000
	var last, digest string
	return func(line string) string {
		if len(line) <= longest {
			return line
		}
		if line != last {
			digest = text.Digest([]byte(strings.TrimSpace(line)))
		}
		last = line // so that the next comparison is of addresses
		return digest
	}
}

// Wording is the first line of a message without what it quotes.
func Wording(message string) string {
	message, _, _ = strings.Cut(message, "\n")
	parts := strings.FieldsFunc(" "+message, func(r rune) bool { return r == '"' || r == '\'' || r == '`' })
	var kept []string
	for pair := range slices.Chunk(parts, 2) {
		kept = append(kept, pair[0])
	}
	return strings.Join(kept, "…")
}

// alignLines gives each line of both texts, indexed from 1, a place. A line that
// stayed has the same place in both; so have all the lines of one change.
func alignLines(oldText, newText *text.Text) (oldPlaces, newPlaces []int) {
	// Joined afresh, so that a change of line endings changes no line.
	before, after := oldText.Lines(1, oldText.LineCount())+"\n", newText.Lines(1, newText.LineCount())+"\n"
	oldPlaces, newPlaces = []int{0}, []int{0}
	place, at := 0, 0
	keep := func(lines string) {
		for range strings.Count(lines, "\n") {
			place++
			oldPlaces, newPlaces = append(oldPlaces, place), append(newPlaces, place)
		}
	}
	for _, edit := range udiff.Lines(before, after) {
		if edit.Start > at || place == 0 {
			keep(before[at:edit.Start])
			place++
		}
		oldPlaces = append(oldPlaces, slices.Repeat([]int{place}, strings.Count(before[edit.Start:edit.End], "\n"))...)
		newPlaces = append(newPlaces, slices.Repeat([]int{place}, strings.Count(edit.New, "\n"))...)
		at = edit.End
	}
	keep(before[at:])
	return oldPlaces, newPlaces
}

package testbed

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// Marker is an expectation written beside a line of a fixture, after "@@". It is
// taken out before the file is written, so it suits any language.
type Marker struct {
	Path string
	Line int
	Text string // the line without its markers
	Verb string
	Args []string
}

var markerWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// SplitMarkers returns an archive without its markers, and the markers.
func SplitMarkers(t testing.TB, archive string) (string, []Marker) {
	t.Helper()
	parsed := txtar.Parse([]byte(archive))
	var markers []Marker
	for i, file := range parsed.Files {
		lines := strings.Split(string(file.Data), "\n")
		for n, line := range lines {
			parts := strings.Split(line, "@@")
			if len(parts) > 1 {
				lines[n] = strings.TrimRight(parts[0], " \t")
			}
			for _, part := range parts[1:] {
				words := markerWord.FindAllString(part, -1)
				for j, word := range words {
					if unquoted, err := strconv.Unquote(word); err == nil {
						words[j] = unquoted
					}
				}
				markers = append(markers, Marker{Path: file.Name, Line: n + 1, Text: lines[n], Verb: words[0], Args: words[1:]})
			}
		}
		parsed.Files[i].Data = []byte(strings.Join(lines, "\n"))
	}
	return string(txtar.Format(parsed)), markers
}

// At is the place of a word on the marker's line.
func (m Marker) At(t testing.TB, word string) model.Location {
	t.Helper()
	at := text.IndexWord(m.Text, word)
	if at < 0 {
		t.Fatalf("%s:%d has no word %q", m.Path, m.Line, word)
	}
	place := text.New(m.Text).Location(m.Path, model.Offset(at), model.Offset(at+len(word)))
	place.Line, place.EndLine = m.Line, m.Line
	return place
}

package present

import (
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
)

func TestALongLineIsMaskedOnceForAllItsPlaces(t *testing.T) {
	line, read := strings.Repeat("é", 50_000), 0
	count := func(text string) string {
		read += len(text)
		return text
	}
	symbols := slices.Repeat([]model.Symbol{{Location: model.Location{Path: "a.js", Text: line}}}, 100)
	shown := Scrub(Scrubber{Mask: count}, symbols)
	if read > 2*len(line) || shown[99].Text != strings.Repeat("é", 239)+"…" {
		t.Errorf("%d bytes were masked, and the line is %q", read, shown[99].Text)
	}
}

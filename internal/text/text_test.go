package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
)

func TestEachDialectCountsItsOwnWay(t *testing.T) {
	content := New(BOM + "é🧾x\ra\u2028y\r\nz")
	offsetOf := func(letter string) model.Offset { return model.Offset(strings.Index(content.String(), letter)) }
	for _, c := range []struct {
		dialect Dialect
		x, y, z Wire
	}{
		{Dialect{}, Wire{0, 3}, Wire{1, 2}, Wire{2, 0}},
		{Dialect{Encoding: UTF8}, Wire{0, 6}, Wire{1, 4}, Wire{2, 0}},
		{Dialect{Encoding: UTF32}, Wire{0, 2}, Wire{1, 2}, Wire{2, 0}},
		{Dialect{CountsBOM: true}, Wire{0, 4}, Wire{1, 2}, Wire{2, 0}},
		{Dialect{UnicodeBreaks: true}, Wire{0, 3}, Wire{2, 0}, Wire{3, 0}},
		{Dialect{OnlyLF: true}, Wire{0, 3}, Wire{0, 7}, Wire{1, 0}},
	} {
		for letter, want := range map[string]Wire{"x": c.x, "y": c.y, "z": c.z} {
			back, exact := content.FromWire(want, c.dialect)
			if got := content.ToWire(offsetOf(letter), c.dialect); got != want || back != offsetOf(letter) || !exact {
				t.Errorf("%+v: %s is at %v, want %v", c.dialect, letter, got, want)
			}
		}
	}
	if _, exact := content.FromWire(Wire{0, 2}, Dialect{}); exact {
		t.Error("half an emoji passed as a position")
	}
	if end, _ := content.FromWire(Wire{1, 99}, Dialect{}); end != offsetOf("\r\n") {
		t.Error("a column past the end is not the end of the line")
	}
}

func checkRoundTrips(t *testing.T, source string) {
	content := New(source)
	for _, dialect := range []Dialect{{}, {Encoding: UTF8, CountsBOM: true}, {Encoding: UTF32, UnicodeBreaks: true}, {OnlyLF: true}} {
		for at := range source {
			if at > 0 && source[at-1:at+1] == "\r\n" || at == 0 && strings.HasPrefix(source, BOM) {
				continue
			}
			if back, exact := content.FromWire(content.ToWire(model.Offset(at), dialect), dialect); !exact || int(back) != at {
				t.Fatalf("%q in %+v: offset %d came back as %d", source, dialect, at, back)
			}
		}
	}
}

func TestEveryPositionSurvivesARoundTrip(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(3, 4)), []string{"a", "é", "語", "🧾", "\n", "\r", "\r\n", "\u2028", "\f", BOM}
	for range 500 {
		var source strings.Builder
		for range random.IntN(12) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkRoundTrips(t, source.String())
	}
}

func TestALongLineCountsAsAShortOneDoes(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(5, 6)), []string{"a", "b", "é", "語", "🧾"}
	var line strings.Builder
	for range 1500 {
		line.WriteString(pieces[random.IntN(len(pieces))])
	}
	for _, lead := range []string{"", BOM, "é\r\n", line.String() + "\n"} {
		content := New(lead + line.String() + "\r\nz")
		for _, dialect := range []Dialect{{}, {Encoding: UTF8}, {Encoding: UTF32}} {
			want := Wire{Line: strings.Count(lead, "\n")}
			for at, r := range line.String() {
				offset, width := model.Offset(len(lead)+at), dialect.units(r, len(string(r)))
				back, exact := content.FromWire(want, dialect)
				_, splits := content.FromWire(Wire{want.Line, want.Unit + 1}, dialect)
				got := content.ToWire(offset, dialect)
				if got != want || back != offset || !exact || splits != (width == 1) {
					t.Fatalf("%+v: offset %d is at %v and comes back as %d, want %v", dialect, offset, got, back, want)
				}
				want.Unit += width
			}
			if end, _ := content.FromWire(Wire{want.Line, 1 << 30}, dialect); int(end) != len(lead)+line.Len() {
				t.Errorf("%+v: the line ends at %d", dialect, end)
			}
		}
	}
}

func FuzzPositions(f *testing.F) {
	f.Add(BOM + "é🧾\r\n\u2028x\r")
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := Decode("f", []byte(source)); err == nil {
			checkRoundTrips(t, source)
		}
	})
}

func TestWordsAreWhole(t *testing.T) {
	if found := slices.Collect(Occurrences("área area_ $area area.area", "area")); !slices.Equal(found, []int{18, 23}) {
		t.Errorf("got %v", found)
	}
	if near := Nearest(
		"recaive",
		Words("receive deceived Recaive other"),
		3,
	); !slices.Equal(
		near,
		[]string{"Recaive", "receive"},
	) {
		t.Errorf("got %v", near)
	}
}

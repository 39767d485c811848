package analysis

import (
	"math/rand/v2"
	"slices"
	"testing"

	"codeintel/internal/model"
)

func TestTheSymbolAroundAPlaceIsTheOneThatAScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	at := func(column int) model.Position { return model.Position{Line: 1, Column: column} }
	for round := range 20 {
		level := make([]model.Symbol, 100)
		for i := range level {
			start := 1 + random.IntN(1000)
			level[i].Line, level[i].Column = 1, start+1
			level[i].Extent = model.Extent{Start: at(start), End: at(start + 2 + random.IntN(20))}
		}
		if round%2 == 0 {
			slices.SortFunc(level, func(a, b model.Symbol) int { return a.Compare(b.Location) })
		}
		var indexed, scanned = new(reaches), (*reaches)(nil)
		for column := range 1030 {
			got, want := indexed.firstAround(level, at(column)), scanned.firstAround(level, at(column))
			if got != want {
				t.Fatalf("round %d, column %d: got symbol %d, want %d", round, column, got, want)
			}
		}
	}
}

package analysis

import (
	"slices"
	"sort"
	"sync"

	"codeintel/internal/model"
)

// reaches lets the symbol around a position be found without a look at each of its siblings.
type reaches struct {
	levels sync.Map // from the first symbol of a level to its []reach
}

// reach is, at one symbol of a level, the last end up to it and the first start from it on.
// Both only grow, however the server ordered the symbols and whether or not they overlap.
type reach struct{ lastEnd, firstStart model.Position }

func reachesOf(level []model.Symbol) []reach {
	all := make([]reach, len(level))
	for i, symbol := range level {
		all[i] = reach{symbol.Extent.End, symbol.Extent.Start}
		if i > 0 && all[i-1].lastEnd.Compare(all[i].lastEnd) > 0 {
			all[i].lastEnd = all[i-1].lastEnd
		}
	}
	for i := len(all) - 2; i >= 0; i-- {
		if all[i+1].firstStart.Compare(all[i].firstStart) < 0 {
			all[i].firstStart = all[i+1].firstStart
		}
	}
	return all
}

// firstAround is the index of the first symbol of a level that holds p other than as the start of its name, or -1.
func (r *reaches) firstAround(level []model.Symbol, p model.Position) int {
	const few = 32
	isAround := func(s model.Symbol) bool { return s.Extent.Contains(p) && s.Start() != p }
	if r == nil || len(level) <= few {
		return slices.IndexFunc(level, isAround)
	}
	stored, known := r.levels.Load(&level[0])
	if !known {
		stored, _ = r.levels.LoadOrStore(&level[0], reachesOf(level))
	}
	all := stored.([]reach)
	first := sort.Search(len(all), func(i int) bool { return all[i].lastEnd.Compare(p) >= 0 })
	for i := first; i < len(all) && all[i].firstStart.Compare(p) <= 0; i++ {
		if isAround(level[i]) {
			return i
		}
	}
	return -1
}

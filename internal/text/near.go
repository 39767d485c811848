package text

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Nearest picks at most limit words that name may be a misspelling of, best first.
func Nearest(name string, words iter.Seq[string], limit int) []string {
	allowed, lower := min(len(name)/3, 2), strings.ToLower(name)
	distances := map[string]int{}
	for word := range words {
		if gap := len(word) - len(name); word != name && max(gap, -gap) <= allowed {
			if d := distance(lower, strings.ToLower(word)); d <= allowed {
				distances[word] = d
			}
		}
	}
	near := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
	})
	return near[:min(limit, len(near))]
}

// distance is Levenshtein's, over bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

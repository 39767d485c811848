package intel

import (
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/index/search"
	"codeintel/internal/facts"
	"codeintel/internal/lazy"
)

const (
	maxSeeds = 8
	// maxHomonyms is how many definitions one name in a query stands for.
	maxHomonyms = 3
)

var (
	queryWord = lazy.MustCompile(`[\pL_$][\pL\pN_$]*(?:(?:\.|/|::|#)[\pL_$][\pL\pN_$]*)*(?:\(\))?`)
	// codeLike tells an identifier from a word of prose.
	codeLike = lazy.MustCompile(`[_$./:#(\d]|.\p{Lu}`)
)

// seeds picks the definitions that a query is about, in at most files files:
// those that it names, and then those that search found.
func seeds(g *graph.View, a Args, hits []search.Hit, files int) (picked []graph.Node) {
	var paths []string
	add := func(n graph.Node) bool {
		known := slices.Contains(paths, n.Path())
		if len(picked) == maxSeeds || !known && len(paths) == files ||
			slices.ContainsFunc(
				picked,
				func(m graph.Node) bool { return m.Path() == n.Path() && m.NamePath() == n.NamePath() },
			) {
			return false
		}
		if picked = append(picked, n); !known {
			paths = append(paths, n.Path())
		}
		return true
	}
	words := queryWord.FindAllString(a.Query, 64)
	found := foundBySearch(g, hits)
	named, sure := 0, 0
	for i, word := range append([]string{a.Symbol}, words...) {
		certain := i == 0 || len(words) == 1 || codeLike.MatchString(word) || strings.Contains(a.Query, "`"+word)
		candidates := homonyms(g, word, a.RelativePath, words, found)
		if word == "" || len(candidates) == 0 {
			continue
		}
		// A plain word counts if search agrees, or if it is a capitalised type.
		if first := candidates[0]; !certain {
			if !slices.Contains(found, first) && (i == 1 || word == strings.ToLower(word) || first.InTestFile()) {
				continue
			}
			candidates = candidates[:1]
		}
		taken := 0
		for _, n := range candidates {
			if taken < maxHomonyms &&
				(taken == 0 || !n.InTestFile() && !n.InCopy() && n.Def().Flags&facts.Bodiless == 0 && !n.Def().Kind.IsValue()) &&
				add(n) {
				taken++
			}
		}
		if named += min(i, 1); certain {
			sure++
		}
	}
	// The more the query names outright, the less is left for search to add.
	room := maxSeeds - 2
	if named == len(words) && sure > 0 || sure > 1 {
		room = 0
	} else if sure == 1 {
		room = len(picked) + 2
	}
	for _, n := range found {
		if len(picked) < room {
			add(n)
		}
	}
	return picked
}

// homonyms lists what a word may name, first those that the rest of the query points to.
func homonyms(g *graph.View, word, under string, words []string, found []graph.Node) []graph.Node {
	candidates := g.Find(word, under)
	rank := func(n graph.Node) int {
		owner, _, nested := strings.Cut(n.NamePath(), "/")
		switch at := slices.Index(found, n); {
		case n.InCopy():
		case nested && slices.Contains(words, owner):
			return -1
		case at >= 0 && !n.InTestFile():
			return at
		}
		return len(found)
	}
	slices.SortStableFunc(candidates, func(a, b graph.Node) int { return rank(a) - rank(b) })
	return candidates
}

// foundBySearch maps each hit to the definition that takes up most of it.
func foundBySearch(g *graph.View, hits []search.Hit) (found []graph.Node) {
	for _, hit := range hits {
		var best graph.Node
		most := 0
		for _, n := range g.InLines(hit.Path, hit.Line, hit.EndLine) {
			d := n.Def()
			if d.Flags&facts.Local != 0 || d.Kind == facts.Field || d.Kind == facts.Module || d.Kind == facts.Extension {
				continue
			}
			size := min(int(d.EndLine), hit.EndLine) - max(int(d.Line), hit.Line) + 1
			if n.NamePath() == hit.Name {
				size += hit.EndLine
			}
			if size > most || most > 0 && n.Parent() == best && d.Kind.IsCallable() && size*2 > most {
				best, most = n, size
			}
		}
		if most > 0 && !hit.Guess && (!best.InCopy() || len(found) == 0) && !slices.Contains(found, best) &&
			(!best.InTestFile() || search.RoleOf(hits[0].Path) == search.Test) {
			found = append(found, best)
		}
	}
	return found
}

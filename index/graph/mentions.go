package graph

import "slices"

// Mention is a use that was found other than by the graph.
type Mention struct {
	Site
	Line      uint32
	Confirmed bool
}

// AddMentions makes Impact, for the rest of this Read, take in the uses of the definitions named at some sites.
func (v *View) AddMentions(uses map[Site][]Mention) { v.mentioned = uses }

// withMentions adds an edge from each node that mentions n and has none yet.
func (v *View) withMentions(n Node, edges []Edge) []Edge {
	for _, m := range v.mentioned[Site{n.Path(), n.Def().NameAt}] {
		from, found := v.Around(m.Site)
		if found && from != n && !slices.ContainsFunc(edges, func(e Edge) bool { return e.From == from }) {
			edge := Edge{From: from, To: n, Relation: Uses, Confirmed: m.Confirmed, Line: m.Line, At: m.At}
			edges = append(slices.Clip(edges), edge)
		}
	}
	return edges
}

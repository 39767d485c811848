package lang

import (
	"codeintel/index/graph"
	"codeintel/internal/catalog"
	"codeintel/internal/facts"
)

// Graphed is a language whose imports, names or tests differ from graph.Default's.
type Graphed interface {
	Graph() graph.Family
}

// GraphFamily is what the graph needs to know of the catalogue's language of this name. Pass it to graph.New.
func GraphFamily(language string) graph.Family {
	if part, found := partOf[Graphed](language); found {
		return part.Graph()
	}
	return graph.Default{}
}

// IsTestFile reports whether a file holds tests or is there to serve them. The path is relative to the root.
func IsTestFile(path string) bool {
	grammar, _ := catalog.GrammarFor(path)
	return GraphFamily(grammar.Family).IsTestFile(path)
}

// Globals is the part of a language in which one file can declare things for all the others.
type Globals interface {
	// WithdrawsGlobals reports whether an edit may have taken some away. An absent file has no facts.
	WithdrawsGlobals(before, after facts.Revision) bool
}

// WithdrawsGlobals reports whether an edit may reach every file of its language. By default none does.
func WithdrawsGlobals(path string, before, after facts.Revision) bool {
	part, found := partFor[Globals](path)
	return found && before.Facts != nil && part.WithdrawsGlobals(before, after)
}

package lang

import (
	"codeintel/index/graph"
	"codeintel/internal/catalog"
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

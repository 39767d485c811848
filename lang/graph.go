package lang

import (
	"slices"

	"codeintel/index/graph"
	"codeintel/internal/catalog"
	"codeintel/internal/facts"
	"codeintel/internal/root"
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

// ShellRequest asks how a command of the graph is to be written for the caller's shell, which stands in Dir.
type ShellRequest struct {
	Root     root.Root
	Dir      string
	Env      root.Env
	Runtimes map[string]string
	// Interpreter is the one with which a language's checker reads the project in Dir.
	Interpreter func(language string) (string, error)
}

// ShellCommands is the part of a language whose interpreter need not be the one on PATH.
type ShellCommands interface {
	// ShellProgram is what to write for a command's first word. It leaves those of other languages as they are.
	ShellProgram(word string, r ShellRequest) string
}

// ShellWords makes a command start the project's own interpreter.
func ShellWords(words []string, r ShellRequest) []string {
	words = slices.Clone(words)
	for _, part := range everyPart[ShellCommands]() {
		words[0] = part.ShellProgram(words[0], r)
	}
	return words
}

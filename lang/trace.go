package lang

import (
	"context"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
)

// TracedFunction is a function whose calls are to be recorded.
type TracedFunction struct {
	// Index is its number in the log.
	Index      int
	Path, Name string
	// Content is the file's text. The lines take in comments and decorators.
	Content                 string
	Line, NameLine, EndLine int
	NameAt                  model.Offset
}

// TraceRequest asks for a command that also writes a log, as package calllog reads it.
type TraceRequest struct {
	Command   Command
	Functions []TracedFunction
	// Scratch is an empty folder for the tracer's own files, and Log the one for the logs.
	Scratch, Log string
	// Compared: the run will be compared with another, so what needlessly varies should not.
	Compared bool
	// Interpreter returns the project's own, and the command's environment with that first on PATH.
	Interpreter func(Command) (string, Command, error)
}

// Tracers is the part of a language whose calls can be traced.
type Tracers interface {
	// Trace prepares the command. The tracer gets in through the environment, so any command will do.
	Trace(ctx context.Context, r TraceRequest) (Command, error)
	// UntracedRuns says which ways of running the language's code keep its tracer out.
	UntracedRuns() string
}

// TracerFor returns the tracer of a file's language, if it has one.
func TracerFor(path string) (Tracers, bool) { return partOf[Tracers](project.LanguageOf(path).Name) }

// LineRange is the lines of a statement. That of one with a body covers its header.
type LineRange struct{ First, Last int }

// MultilineStatements maps each line of a statement that takes several to that statement.
func MultilineStatements(ctx context.Context, f SourceFile) (map[int]LineRange, error) {
	return FromTree(ctx, f, "spans", func(tree *syntax.Node) map[int]LineRange {
		spans := map[int]LineRange{}
		for _, extent := range statementExtents(tree) {
			span := LineRange{f.Text.Position(extent.start).Line, f.Text.Position(extent.end - 1).Line}
			for line := span.First; line <= span.Last && span.First < span.Last; line++ {
				spans[line] = span
			}
		}
		return spans
	})
}

// statementSuffixes end the names that grammars give to statements and to what holds them.
var statementSuffixes = []string{
	"_statement", "_declaration", "_definition", "block", "_case", "elif_clause", "except_clause", "decorator",
}

type extent struct{ start, end model.Offset }

// statementExtents gives each statement the tokens up to the first statement inside it.
func statementExtents(tree *syntax.Node) (all []extent) {
	var open bool
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		endsIn := func(suffix string) bool { return strings.HasSuffix(n.Type, suffix) }
		isStatement := slices.ContainsFunc(statementSuffixes, endsIn)
		if isStatement {
			all, open = append(all, extent{n.Start, n.Start + 1}), true
		}
		if open && len(n.Children) == 0 && !n.Is("comment") && strings.TrimSpace(n.Text()) != "" {
			all[len(all)-1].end = n.End
		}
		for _, child := range n.Children {
			visit(child)
		}
		open = open && !isStatement
	}
	visit(tree)
	return all
}

package trace

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"codeintel/core/launch"
	"codeintel/internal/calllog"
	"codeintel/internal/model"
	"codeintel/internal/namepath"
	"codeintel/lang"
)

const maxFunctions = 50

// function is a traced function at one revision.
type function struct {
	launch.Function
	name   string // of its file, from the root
	tracer lang.Tracers
	spans  map[int]lang.LineRange
	// twins maps each line to the same line at the other revision. It is nil without a comparison.
	twins map[int]int
	other *function
}

// findFunctions takes every function that a name fits, since only those that run will show.
func (t *tracing) findFunctions(ctx context.Context) (functions []*function, err error) {
	for _, name := range t.args.Functions {
		found, err := launch.FindFunctions(ctx, t.Context, "", strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		t.gaps.Add(found.Gaps...)
		traceable := false
		for _, item := range found.Items {
			if item.File.Text == nil {
				return nil, model.Problemf(model.InvalidArgument, "%s is a line; name its function, as PATH:NAME", name)
			}
			f, err := newFunction(ctx, item, t.Root.Rel(item.Path))
			if err != nil {
				return nil, err
			}
			traceable = traceable || f.tracer != nil
			if f.tracer != nil && !slices.ContainsFunc(functions, f.is) {
				functions = append(functions, f)
			}
		}
		if !traceable {
			return nil, model.Problemf(model.Unsupported,
				"%s is in %s, whose language cannot be traced; use the debugger", name, t.Root.Rel(found.Items[0].Path))
		}
	}
	if len(functions) > maxFunctions {
		return nil, model.Problemf(model.InvalidArgument,
			"these names fit %d functions, and at most %d are traced; give a class or a path",
			len(functions), maxFunctions)
	}
	return functions, nil
}

func newFunction(ctx context.Context, found launch.Function, name string) (f *function, err error) {
	f = &function{Function: found, name: name}
	if tracer, traceable := lang.TracerFor(found.Path); traceable {
		f.tracer = tracer
		f.spans, err = lang.MultilineStatements(ctx, found.File)
	}
	return f, err
}

func (f *function) is(other *function) bool {
	return f.Path == other.Path && f.Def.NameAt == other.Def.NameAt
}

// namePath is what finds the function again in its file.
func (f *function) namePath() namepath.Path { return lang.ParseNamePath(f.NamePath) }

func (f *function) span(line int) lang.LineRange {
	if span, found := f.spans[line]; found {
		return span
	}
	return lang.LineRange{First: line, Last: line}
}

// statement is the source of the statement at a line, on one line.
func (f *function) statement(line int) string {
	span := f.span(line)
	if line < 1 || span.Last > f.File.Text.LineCount() {
		return ""
	}
	return strings.Join(strings.Fields(f.File.Text.Lines(span.First, span.Last)), " ")
}

// twin is the line of the same statement at the other revision, or 0 if that has none.
func (f *function) twin(line int) int {
	twin := f.twins[line]
	if twin == 0 || f.other.span(twin).First != twin || f.other.statement(twin) != f.statement(line) {
		return 0
	}
	return twin
}

// changed reports whether the statement at a line is not at the other revision.
func (f *function) changed(line int) bool { return f.other != nil && line > 0 && f.twin(line) == 0 }

// changedLine is the first line of a statement that the other revision lacks, or else its start.
func (f *function) changedLine(line int) int {
	span := f.span(line)
	for at := span.First; at <= span.Last && f.other != nil; at++ {
		if f.twins[at] == 0 {
			return at
		}
	}
	return line
}

// pair matches the lines of a function at two revisions. Indentation shows in what runs, so it is left out.
func pair(now, before *function) {
	now.other, now.twins, before.other, before.twins = before, map[int]int{}, now, map[int]int{}
	old := before.trimmedLines()
	oldLine, newLine, at := int(before.Def.Line), int(now.Def.Line), 0
	keep := func(lines string) {
		for range strings.Count(lines, "\n") {
			now.twins[newLine], before.twins[oldLine] = oldLine, newLine
			oldLine, newLine = oldLine+1, newLine+1
		}
	}
	for _, edit := range udiff.Lines(old, now.trimmedLines()) {
		keep(old[at:edit.Start])
		oldLine += strings.Count(old[edit.Start:edit.End], "\n")
		newLine += strings.Count(edit.New, "\n")
		at = edit.End
	}
	keep(old[at:])
}

func (f *function) trimmedLines() string {
	var lines strings.Builder
	for line := int(f.Def.Line); line <= min(int(f.Def.EndLine), f.File.Text.LineCount()); line++ {
		lines.WriteString(strings.TrimSpace(f.File.Text.Line(line)) + "\n")
	}
	return lines.String()
}

// joinStatements makes one step of the lines that a statement ran.
func (f *function) joinStatements(c *calllog.Call) {
	var joined []calllog.Step
	for _, step := range c.Steps {
		span := f.span(step.Line)
		step.Line = span.First
		if len(joined) == 0 || joined[len(joined)-1].Line != step.Line || span.First == span.Last {
			joined = append(joined, step)
			continue
		}
		last := &joined[len(joined)-1]
		last.Calls, last.Yields = append(last.Calls, step.Calls...), append(last.Yields, step.Yields...)
		last.Changed = append(last.Changed, step.Changed...)
		if step.Threw != "" {
			last.Threw = step.Threw
		}
	}
	c.Steps = joined
}

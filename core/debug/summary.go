package debug

import (
	"context"
	"os"
	"strings"

	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

const (
	newOutputLimit          = 2000
	linesBefore, linesAfter = 3, 2
)

// Details are what a session keeps from its launch.
type Details struct {
	SessionID string `json:"session_id"`
	Target    string `json:"target,omitempty"`
	Debugger  string `json:"debugger"`
	// Runtime is the interpreter, or the script that starts it.
	Runtime string `json:"runtime,omitempty"`
}

// Summary is a session now, with all that is needed to choose the next move.
type Summary struct {
	Details
	dap.Snapshot
	Location *model.Location `json:"location,omitempty"`
	Source   []SourceLine    `json:"source,omitempty"`
	// Output is the end of what was printed since the last reply to a launch, a control or an evaluation.
	Output        string `json:"output"`
	OutputOmitted bool   `json:"output_omitted,omitempty"`

	listBreakpoints bool          // all of them in the text, not only those that are amiss
	told            map[news]bool // what earlier replies have said
}

// news is what became of a breakpoint.
type news struct {
	path, status string
	line         int
}

func newsOf(b dap.BreakpointStatus) news { return news{b.Path, b.Status, b.RequestedLine} }

// SourceLine is a line near the stop.
type SourceLine struct {
	Line    int    `json:"line"`
	Text    string `json:"text" cut:"200"`
	Current bool   `json:"current,omitempty"`
}

func (s *debuggee) summary(ctx context.Context, takeOutput bool) Summary {
	s.mu.Lock()
	run, began, summary := s.run, s.began, Summary{Details: s.details}
	s.mu.Unlock()
	summary.Snapshot = run.Snapshot(ctx)
	summary.Output, summary.OutputOmitted = run.NewOutput(newOutputLimit, takeOutput)
	if takeOutput {
		told := map[news]bool{}
		for _, inFile := range summary.Breakpoints {
			for _, b := range inFile {
				told[newsOf(b)] = true
			}
		}
		s.mu.Lock()
		summary.told, s.told = s.told, told
		s.mu.Unlock()
	}
	if len(summary.Frames) == 0 || summary.Frames[0].Source == nil {
		return summary
	}
	s.pointAt(summary.Frames)
	top := summary.Frames[0]
	summary.Location = &model.Location{
		Path: top.Path, Line: top.Line, Column: top.Column, EndLine: top.Line, EndColumn: top.Column, Within: top.Name,
	}
	content, err := text.ReadBytes(top.SourcePath(), text.MaxFileBytes)
	if err != nil {
		summary.Notes = append(summary.Notes, model.Gap{Kind: "source", Reason: "no source is shown: " + err.Error()})
		return summary
	}
	if info, err := os.Stat(top.SourcePath()); err == nil && info.ModTime().After(began) {
		summary.Notes = append(summary.Notes, model.Gap{
			Kind: "source", Reason: top.Path + " has changed since the launch, so these may not be the lines that run; restart",
		})
	}
	source := text.New(strings.ToValidUTF8(strings.TrimRight(string(content), "\r\n"), "\uFFFD"))
	summary.Location.Text = source.Line(top.Line)
	for line := max(1, top.Line-linesBefore); line <= min(source.LineCount(), top.Line+linesAfter); line++ {
		summary.Source = append(summary.Source, SourceLine{Line: line, Text: source.Line(line), Current: line == top.Line})
	}
	return summary
}

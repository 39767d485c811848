package debug

import (
	"context"
	"slices"
	"strings"
	"time"

	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/internal/project"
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

	listBreakpoints bool                     // all of them in the text, not only those that are amiss
	told            map[breakpointState]bool // what earlier replies have said
}

// breakpointState is what became of a breakpoint.
type breakpointState struct {
	path, status string
	line         int
}

func stateOf(b dap.BreakpointStatus) breakpointState {
	return breakpointState{b.Path, b.Status, b.RequestedLine}
}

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
		summary.told = s.tell(summary.Breakpoints)
		summary.Notes = slices.Concat(summary.Notes, s.takeNotes())
	}
	if len(summary.Frames) > 0 && summary.Frames[0].Source != nil {
		s.pointAt(summary.Frames)
		summary.showSource(project.Unfollowed(s.owner.Root), began, s.secrets().Mask)
	}
	return summary
}

func (s *debuggee) note(gaps model.Gaps) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes.Add(gaps...)
}

func (s *debuggee) takeNotes() (notes model.Gaps) {
	s.mu.Lock()
	defer s.mu.Unlock()
	notes, s.notes = s.notes, nil
	return notes
}

// tell records what a reply says of the breakpoints, and returns what the one before said.
func (s *debuggee) tell(breakpoints map[string][]dap.BreakpointStatus) (before map[breakpointState]bool) {
	told := map[breakpointState]bool{}
	for _, inFile := range breakpoints {
		for _, b := range inFile {
			told[stateOf(b)] = true
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	before, s.told = s.told, told
	return before
}

// showSource adds the place of the top frame, and the lines around it.
func (s *Summary) showSource(view *project.View, launched time.Time, mask func(string) string) {
	top := s.Frames[0]
	s.Location = &model.Location{
		Path: top.Path, Line: top.Line, Column: top.Column, EndLine: top.Line, EndColumn: top.Column, Within: top.Name,
	}
	note := func(reason string) {
		s.Notes = append(s.Notes, model.Gap{Kind: model.GapSource, Reason: reason, Files: []string{top.Path}})
	}
	content, err := view.Bytes(top.SourcePath(), text.MaxFileBytes)
	if err != nil {
		note("no source is shown: " + err.Error())
		return
	}
	if view.WrittenAfter(top.SourcePath(), launched) {
		note(top.Path + " has changed since the launch, so these may not be the lines that run; restart")
	}
	source := text.New(strings.ToValidUTF8(strings.TrimRight(string(content), "\r\n"), "\uFFFD"))
	source = view.Shown(top.SourcePath(), source)
	s.Location.Text = mask(source.Line(top.Line))
	for line := max(1, top.Line-linesBefore); line <= min(source.LineCount(), top.Line+linesAfter); line++ {
		s.Source = append(s.Source, SourceLine{Line: line, Text: mask(source.Line(line)), Current: line == top.Line})
	}
}

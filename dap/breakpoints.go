package dap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	godap "github.com/google/go-dap"

	"codeintel/dap/wire"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// breakpoint is a Breakpoint and what each adapter made of it. Its mutable fields
// are guarded by Session.mu.
type breakpoint struct {
	Breakpoint
	path      string
	invalid   string // why no adapter is asked
	temporary bool   // set by RunTo, until the next stop
	tag       int    // marks a logpoint's output

	ids    map[*peer]int
	bound  bool
	line   int
	reason string
	hits   int
}

// replaceBreakpoints keeps the history of those that stay. It needs s.mu.
func (s *Session) replaceBreakpoints(path string, wanted []Breakpoint) {
	source, _ := text.Read(path)
	var list []*breakpoint
	for _, want := range wanted {
		if slices.ContainsFunc(list, func(b *breakpoint) bool { return b.Line == want.Line }) {
			continue
		}
		old := s.breakpoints[path]
		if i := slices.IndexFunc(old, func(b *breakpoint) bool { return b.Breakpoint == want && !b.temporary }); i >= 0 {
			list = append(list, old[i])
			continue
		}
		s.lastHandle++
		list = append(
			list,
			&breakpoint{
				Breakpoint: want,
				path:       path,
				invalid:    pastEnd(source, want.Line),
				tag:        s.lastHandle,
				ids:        map[*peer]int{},
			},
		)
	}
	s.breakpoints[path] = list
}

// pastEnd catches what some adapters would move, in silence, to the last line.
func pastEnd(source *text.Text, line int) string {
	if source == nil {
		return ""
	}
	lines := source.LineCount()
	if source.Line(lines) == "" {
		lines--
	}
	if line > lines {
		return fmt.Sprintf("the file has only %d lines", lines)
	}
	return ""
}

// SetBreakpoints replaces all the breakpoints of a file.
func (s *Session) SetBreakpoints(ctx context.Context, path string, wanted []Breakpoint) error {
	return s.changeBreakpoints(ctx, path, func() { s.replaceBreakpoints(path, wanted) })
}

// Breakpoints returns what was asked for, by file.
func (s *Session) Breakpoints() map[string][]Breakpoint {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := map[string][]Breakpoint{}
	for path, list := range s.breakpoints {
		for _, b := range list {
			if !b.temporary {
				all[path] = append(all[path], b.Breakpoint)
			}
		}
	}
	return all
}

// changeBreakpoints runs change under s.mu and tells every adapter the outcome.
func (s *Session) changeBreakpoints(ctx context.Context, path string, change func()) error {
	s.configuring.Lock()
	defer s.configuring.Unlock()
	s.mu.Lock()
	err, peers := s.live(), slices.Clone(s.peers)
	if err == nil {
		change()
	}
	s.mu.Unlock()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var waits []func()
	for _, p := range peers {
		if p.configured {
			if s.spec.Adapter.Quirks.ClearFirst {
				_ = p.conn.Call(
					ctx,
					"setBreakpoints",
					map[string]any{"source": godap.Source{Path: path}, "breakpoints": []int{}},
					nil,
				)
			}
			waits = append(waits, p.sendBreakpoints(ctx, path))
		}
	}
	for _, wait := range waits {
		wait()
	}
	return ctx.Err()
}

// sendBreakpoints needs session.configuring. A refusal leaves the breakpoints unbound, with its reason.
func (p *peer) sendBreakpoints(ctx context.Context, path string) (wait func()) {
	s := p.session
	var sent []*breakpoint
	requests := []godap.SourceBreakpoint{}
	s.mu.Lock()
	for _, b := range s.breakpoints[path] {
		delete(b.ids, p)
		request := godap.SourceBreakpoint{Line: b.Line, Condition: b.Condition}
		switch {
		case b.invalid != "" || s.overridden(b):
			continue
		case b.Condition != "" && !p.can().SupportsConditionalBreakpoints:
			b.invalid = s.spec.Adapter.Title + " has no conditional breakpoints"
			continue
		case b.LogMessage != "" && !p.can().SupportsLogPoints:
			b.invalid = s.spec.Adapter.Title + " has no logpoints"
			continue
		case b.LogMessage != "":
			request.LogMessage = fmt.Sprintf("<log %d>%s", b.tag, b.LogMessage)
		case b.HitCount > 1 && !s.countsHits(b):
			request.HitCondition = fmt.Sprintf(s.spec.Adapter.Quirks.HitCondition, b.HitCount)
		}
		sent, requests = append(sent, b), append(requests, request)
	}
	s.mu.Unlock()
	// Not go-dap's struct, which would leave out an empty list.
	answer := p.conn.Start(
		ctx,
		"setBreakpoints",
		map[string]any{"source": godap.Source{Path: path}, "breakpoints": requests},
	)
	return func() {
		var body godap.SetBreakpointsResponseBody
		err := answer(&body)
		if errors.Is(err, wire.ErrClosed) {
			return
		}
		s.update(func() {
			for i, b := range sent {
				reply := godap.Breakpoint{Message: fmt.Sprint(cmp.Or(err, errors.New("the debugger did not answer for it")))}
				if i < len(body.Breakpoints) {
					reply = body.Breakpoints[i]
					b.ids[p] = reply.Id
				}
				if later, overtaken := p.early[reply.Id]; overtaken && later.Verified {
					reply = later
				}
				b.record(reply, p)
			}
			clear(p.early)
		})
	}
}

// overridden reports whether RunTo has put a plain breakpoint on b's line. It needs s.mu.
func (s *Session) overridden(b *breakpoint) bool {
	return !b.temporary && slices.ContainsFunc(s.breakpoints[b.path], func(other *breakpoint) bool {
		return other.temporary && other.Line == b.Line
	})
}

// countsHits reports whether we pass over early hits ourselves. Adapters disagree on
// what a count means beside a condition.
func (s *Session) countsHits(b *breakpoint) bool {
	return s.spec.Adapter.Quirks.HitCondition == "" || b.Condition != ""
}

// record keeps the best news: bound in any process is bound.
func (b *breakpoint) record(reply godap.Breakpoint, from *peer) {
	if reply.Verified {
		b.bound, b.line, b.reason = true, cmp.Or(reply.Line, b.Line), ""
	} else if !b.bound || !from.child && b.hits == 0 {
		b.bound, b.reason = false, strings.TrimSpace(reply.Message)
	}
}

// rebind follows an adapter's later word on a breakpoint. It needs session.mu.
func (p *peer) rebind(update godap.Breakpoint) {
	for _, b := range p.session.allBreakpoints() {
		if id, sent := b.ids[p]; sent && id == update.Id {
			b.record(update, p)
			return
		}
	}
	p.early[update.Id] = update
}

// allBreakpoints needs s.mu.
func (s *Session) allBreakpoints() []*breakpoint {
	var all []*breakpoint
	for _, path := range slices.Sorted(maps.Keys(s.breakpoints)) {
		all = append(all, s.breakpoints[path]...)
	}
	return all
}

var logTag = lazy.MustCompile(`^(?:> \[Go \d+\]: )?<log (\d+)>`)

// countLog counts a logpoint's output as a hit and labels it with its place.
func (s *Session) countLog(output string) string {
	match := logTag.FindStringSubmatch(output)
	if match == nil {
		return output
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.allBreakpoints() {
		if strconv.Itoa(b.tag) != match[1] {
			continue
		}
		b.hits++
		if b.hits < b.HitCount {
			return ""
		}
		return fmt.Sprintf("[%s:%d] %s\n", s.spec.Root.Rel(b.path), b.Line, strings.TrimSuffix(output[len(match[0]):], "\n"))
	}
	return output
}

// RunTo resumes until a line is reached, or until any earlier stop.
func (s *Session) RunTo(ctx context.Context, generation int, path string, line int) error {
	s.mu.Lock()
	_, err := s.stopAt(generation)
	s.mu.Unlock()
	if err != nil {
		return err
	}
	source, _ := text.Read(path)
	if reason := pastEnd(source, line); reason != "" {
		return model.Problemf(model.BadPosition, "there is no line %d in %s: %s", line, s.spec.Root.Rel(path), reason)
	}
	goal := &breakpoint{Breakpoint: Breakpoint{Line: line}, path: path, temporary: true, ids: map[*peer]int{}}
	if err = s.changeBreakpoints(
		ctx,
		path,
		func() { s.breakpoints[path] = append(s.breakpoints[path], goal) },
	); err == nil {
		err = s.Resume(ctx, Continue, generation, 0)
	}
	if err != nil {
		s.dropTemporary()
	}
	return err
}

func (s *Session) dropTemporary() {
	temporary := func(b *breakpoint) bool { return b.temporary }
	s.mu.Lock()
	all := s.allBreakpoints()
	s.mu.Unlock()
	for _, b := range all {
		if b.temporary {
			_ = s.changeBreakpoints(
				s.ctx,
				b.path,
				func() { s.breakpoints[b.path] = slices.DeleteFunc(s.breakpoints[b.path], temporary) },
			)
		}
	}
}

// status needs s.mu.
func (s *Session) status(b *breakpoint) BreakpointStatus {
	status := BreakpointStatus{
		Path: s.spec.Root.Rel(b.path), Line: b.Line, RequestedLine: b.Line, Verified: b.bound, Status: "bound", Hits: b.hits,
		Symbol: b.Symbol, Condition: b.Condition, LogMessage: b.LogMessage, HitCount: b.HitCount,
	}
	switch {
	case !b.bound:
		status.Status, status.Message = "unbound", cmp.Or(
			b.invalid,
			b.reason,
			s.spec.Adapter.Unbound,
			"no code of this line has been loaded",
		)
	case b.Symbol != "":
		status.Line = b.line
	case b.line != b.Line:
		status.Status, status.Line = "moved", b.line
		status.Message = fmt.Sprintf("line %d has no code to stop at", b.Line)
	}
	return status
}

// neverHit lists the breakpoints that never stopped the program, with the likely reason. It needs s.mu.
func (s *Session) neverHit() []BreakpointStatus {
	var missed []BreakpointStatus
	for _, b := range s.allBreakpoints() {
		if b.hits >= max(1, b.HitCount) {
			continue
		}
		status := s.status(b)
		switch {
		case !b.bound:
		case b.hits > 0:
			status.Message = fmt.Sprintf("it was reached %d times, fewer than its hit count", b.hits)
		case b.Condition != "":
			status.Message = "its condition was never true, or the line never ran"
		case b.HitCount > 1:
			status.Message = "the line ran fewer times than its hit count"
		case s.exitCode == nil:
			status.Message = "the program was ended before the line ran"
		case s.spec.Module == "coverage":
			status.Message = "coverage replaces the debugger's tracer; run without it"
		default:
			status.Message = "the line never ran, or the program loaded another copy of this file"
		}
		missed = append(missed, status)
	}
	return missed
}

package dap

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	godap "github.com/google/go-dap"

	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// failure is the type of the exception that a call of a failure function stands for.
const failure = "failure"

// stop is a thread at rest. Examine fills it and sets ready; from then on only
// handles and the view change.
type stop struct {
	thread    thread
	event     godap.StoppedEventBody
	frames    []godap.StackFrame
	exception *Exception
	notes     model.Gaps

	ready   bool           // guarded by Session.mu
	handles map[int]handle // guarded by Session.mu

	viewing sync.Mutex // guards view, and is held while it is fetched
	view    *view
}

// stopped queues a stop in the order of events, and examines it off the reader.
func (s *Session) stopped(p *peer, event godap.StoppedEventBody) {
	st := &stop{thread: thread{p, event.ThreadId}, event: event, handles: map[int]handle{}}
	s.update(func() {
		if !s.over {
			s.dropStops(func(t thread) bool { return t == st.thread })
			s.queued = append(s.queued, st)
		}
	})
	safe.Go(func() { s.examine(st) })
}

// dropStops forgets the stops of threads that run again or are gone. It needs s.mu.
func (s *Session) dropStops(matches func(thread) bool) {
	s.queued = slices.DeleteFunc(s.queued, func(st *stop) bool { return matches(st.thread) })
	if s.current != nil && matches(s.current.thread) {
		s.current, s.state = nil, Running
	}
	s.promote()
}

// promote shows the next stop, if none is being shown. It needs s.mu.
func (s *Session) promote() {
	next := slices.IndexFunc(s.queued, func(st *stop) bool {
		return st.ready && (s.stepping == nil || s.stepping.overdue || s.stepping.thread == st.thread)
	})
	if s.current != nil || next < 0 {
		return
	}
	s.current, s.stepping, s.state = s.queued[next], nil, Stopped
	s.queued = slices.Delete(s.queued, next, next+1)
	s.generation, s.shownAny = s.generation+1, true
}

func (s *Session) examine(st *stop) {
	p := st.thread.peer
	if st.thread.id == 0 { // the event need not name a thread
		if threads, err := p.threads(s.ctx); err == nil && len(threads) > 0 {
			s.update(func() { st.thread.id = threads[0].Id })
		}
	}
	stack, err := p.stack(s.ctx, st.thread.id, 0)
	st.frames = stack.StackFrames
	if err != nil {
		st.notes = append(st.notes, model.Gap{Kind: model.GapStack, Reason: err.Error()})
	}
	if st.event.Description == "signal SIGSTOP" { // how a native debugger pauses
		st.event.Reason, st.event.Description, st.event.Text = "pause", "", ""
	} else if st.event.Reason == "exception" || st.event.Reason == "signal" {
		st.exception = s.exceptionAt(st)
	}
	// The reply that names a breakpoint's id may still be on its way.
	s.configuring.Lock()
	s.mu.Lock()
	onward := s.nextMotion(st)
	if onward == "" && s.classify(st) {
		onward = Continue
	}
	s.mu.Unlock()
	s.configuring.Unlock()
	if onward != "" {
		if p.call(s.ctx, string(onward), godap.ContinueArguments{ThreadId: st.thread.id}, nil) == nil {
			s.update(func() { s.queued = slices.DeleteFunc(s.queued, func(other *stop) bool { return other == st }) })
			return
		}
	}
	s.dropTemporary()
	s.explainFailure(st)
	s.quoteFailure(st)
	s.update(func() {
		st.ready = true
		s.promote()
	})
}

// classify counts hits, settles the reason, and says whether to pass over the stop. It needs s.mu.
func (s *Session) classify(st *stop) (unwanted bool) {
	p, event, quirks := st.thread.peer, &st.event, s.spec.Adapter.Quirks
	var top godap.StackFrame
	if len(st.frames) > 0 {
		top = st.frames[0]
	}
	atBreakpoint := strings.Contains(event.Reason, "breakpoint")
	switch {
	case s.spec.StopOnEntry && !s.shownAny && atBreakpoint:
		if quirks.EntryFunction != "" && top.Line == 0 {
			return true // a function of the same name that has no source
		}
		event.Reason, event.Description = "entry", ""
	case slices.ContainsFunc(event.HitBreakpointIds, func(id int) bool { return id != 0 && slices.Contains(p.functionIDs, id) }):
		if len(st.frames) > 1 && st.frames[1].Name == top.Name {
			return true // the same failure, passed up to a parent test
		}
		event.Reason, event.Description = "exception", ""
		st.exception = &Exception{Type: failure, Message: "the program called " + s.plainName(top.Name)}
		return false
	case st.exception != nil:
		return top.Name == "<module>" && slices.Contains(quirks.LoadErrors, st.exception.Type)
	}
	if !atBreakpoint && event.Reason != "step" && event.Reason != "entry" {
		return false
	}
	path, wanted, early := s.pathOf(top), false, false
	for _, b := range s.allBreakpoints() {
		id, sent := b.ids[p]
		here := b.path == path && cmp.Or(b.line, b.Line) == top.Line
		if len(event.HitBreakpointIds) > 0 && !b.temporary {
			here = slices.Contains(event.HitBreakpointIds, id) && sent || here && s.overridden(b)
		}
		// A step that lands on a conditional breakpoint says nothing of its condition.
		if !here || b.LogMessage != "" || b.invalid != "" || event.Reason == "step" && (b.Condition != "" || b.HitCount > 1) {
			continue
		}
		b.bound, b.line = true, cmp.Or(b.line, top.Line)
		b.hits++
		if !s.countsHits(b) {
			b.hits = max(b.hits, b.HitCount)
		}
		early, wanted = early || b.hits < b.HitCount, wanted || b.hits >= b.HitCount
	}
	stepped := s.stepping != nil && s.stepping.thread == st.thread
	return early && !wanted && !stepped && event.Reason != "entry"
}

func (s *Session) exceptionAt(st *stop) *Exception {
	exception := &Exception{Type: cmp.Or(st.event.Text, "exception"), Message: st.event.Description}
	var info godap.ExceptionInfoResponseBody
	if p := st.thread.peer; p.can().SupportsExceptionInfoRequest &&
		p.call(s.ctx, "exceptionInfo", godap.ExceptionInfoArguments{ThreadId: st.thread.id}, &info) == nil {
		exception.Type, exception.Message = cmp.Or(
			info.ExceptionId,
			exception.Type,
		), cmp.Or(
			info.Description,
			exception.Message,
		)
	}
	exception.Type = s.output.show(s.plainName(exception.Type))
	exception.Message = s.output.show(strings.TrimSpace(exception.Message))
	st.event.Text, st.event.Description = exception.Type, exception.Message
	return exception
}

func (s *Session) plainName(name string) string {
	if noise := s.spec.Adapter.Quirks.NameNoise; noise != "" {
		return regexp.MustCompile(noise).ReplaceAllString(name, "")
	}
	return name
}

// pathOf is the identity of a frame's file. A build may have made its path relative.
func (s *Session) pathOf(frame godap.StackFrame) string {
	if frame.Source == nil || frame.Source.Path == "" {
		return ""
	}
	path := frame.Source.Path
	candidates := []string{path}
	if !filepath.IsAbs(path) {
		candidates = []string{filepath.Join(s.spec.Dir, path), filepath.Join(s.spec.Root.String(), path)}
	}
	for _, candidate := range candidates {
		if resolved, err := filepath.EvalSymlinks(candidate); err == nil {
			return resolved
		}
	}
	return path
}

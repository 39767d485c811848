package dap

import (
	"cmp"
	"context"
	"slices"
	"strings"

	godap "github.com/google/go-dap"

	"codeintel/internal/model"
)

// Page sizes.
const (
	FramesPerPage    = 50
	VariablesPerPage = 100
)

// handle is an adapter's frame or container. Our number for it is never used again.
type handle struct {
	peer    *peer
	id      int
	frame   bool
	indexed int // how many numbered parts it has, if the adapter said
	named   int // and how many others
}

func (s *Session) issue(st *stop, h handle) int {
	if h.id == 0 && !h.frame {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for number, known := range st.handles {
		if known == h && h.frame {
			return number
		}
	}
	s.lastHandle++
	st.handles[s.lastHandle] = h
	return s.lastHandle
}

// redeem finds a handle of the current stop. Frame 0 is the frame that the summary shows.
func (s *Session) redeem(generation, number int, frame bool) (*stop, handle, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, err := s.stopAt(generation)
	if err != nil {
		return nil, handle{}, err
	}
	if frame && number == 0 && len(st.frames) > 0 {
		return st, handle{peer: st.thread.peer, id: st.frames[s.focus(st)].Id, frame: true}, nil
	}
	if h, issued := st.handles[number]; issued && h.frame == frame {
		return st, h, nil
	}
	name, source := "variables_reference", "the locals, scopes or variables"
	if frame {
		name, source = "frame_id", "the frames or the stack"
	}
	return nil, handle{}, model.Problemf(
		model.Stale,
		"%s %d was not given out during this stop; take one from %s",
		name,
		number,
		source,
	)
}

func (p *peer) threads(ctx context.Context) ([]godap.Thread, error) {
	var body godap.ThreadsResponseBody
	err := p.call(ctx, "threads", nil, &body)
	return body.Threads, err
}

// Threads lists the threads of all the session's processes.
func (s *Session) Threads(ctx context.Context) ([]Thread, error) {
	s.mu.Lock()
	err, peers := s.live(), slices.Clone(s.peers)
	s.mu.Unlock()
	if err != nil {
		return nil, err
	}
	all := []Thread{}
	for _, p := range peers {
		threads, err := p.threads(ctx)
		if err != nil && !p.child {
			return nil, err
		}
		s.mu.Lock()
		for _, t := range threads {
			if p.child {
				t.Name += " (child process)"
			}
			all = append(all, Thread{ID: s.threadID(thread{p, t.Id}), Name: s.output.show(t.Name)})
		}
		s.mu.Unlock()
	}
	return all, nil
}

func (p *peer) stack(ctx context.Context, threadID, start int) (godap.StackTraceResponseBody, error) {
	var body godap.StackTraceResponseBody
	err := p.call(
		ctx,
		"stackTrace",
		godap.StackTraceArguments{ThreadId: threadID, StartFrame: start, Levels: FramesPerPage},
		&body,
	)
	if len(body.StackFrames) > FramesPerPage { // this adapter does not page
		body.TotalFrames = len(body.StackFrames)
		body.StackFrames, _ = page(body.StackFrames, start, FramesPerPage)
	}
	return body, err
}

func page[T any](all []T, start, size int) (items []T, more bool) {
	rest := all[min(start, len(all)):]
	return rest[:min(size, len(rest))], len(rest) > size
}

// Stack returns a page of a thread's frames, and their total if the adapter knows it.
func (s *Session) Stack(ctx context.Context, generation, threadID, start int) ([]Frame, int, error) {
	s.mu.Lock()
	st, target, err := s.threadAt(generation, threadID)
	s.mu.Unlock()
	if err != nil {
		return nil, 0, err
	}
	body, err := target.peer.stack(ctx, target.id, start)
	frames := make([]Frame, len(body.StackFrames))
	for i, frame := range body.StackFrames {
		frames[i] = s.frame(st, target.peer, frame)
	}
	return frames, body.TotalFrames, err
}

func (s *Session) frame(st *stop, p *peer, from godap.StackFrame) Frame {
	frame := Frame{
		ID: s.issue(st, handle{peer: p, id: from.Id, frame: true}), Name: s.plainName(from.Name),
		Line: from.Line, Column: max(from.Column, 1), Library: s.isLibrary(from),
	}
	if path := s.pathOf(from); path != "" {
		frame.Path, frame.Source = s.spec.Root.Rel(path), &Source{Path: path}
	}
	return frame
}

func (s *Session) isLibrary(frame godap.StackFrame) bool { return !s.spec.Root.Owns(s.pathOf(frame)) }

// focus is the frame that matters: after a failure or a pause, the project's innermost.
func (s *Session) focus(st *stop) int {
	if st.exception == nil && st.event.Reason != "pause" {
		return 0
	}
	return max(0, slices.IndexFunc(st.frames, func(frame godap.StackFrame) bool { return !s.isLibrary(frame) }))
}

func (p *peer) scopes(ctx context.Context, frameID int) ([]godap.Scope, error) {
	var body godap.ScopesResponseBody
	err := p.call(ctx, "scopes", godap.ScopesArguments{FrameId: frameID}, &body)
	return body.Scopes, err
}

// localScopes are those that hold a frame's own variables.
func localScopes(scopes []godap.Scope) []godap.Scope {
	local := slices.DeleteFunc(slices.Clone(scopes), func(scope godap.Scope) bool {
		name := strings.ToLower(cmp.Or(scope.PresentationHint, scope.Name))
		return !strings.HasPrefix(name, "local") && name != "arguments" && name != "returnvalue"
	})
	if len(local) == 0 && len(scopes) > 0 && !scopes[0].Expensive && scopes[0].PresentationHint == "" {
		return scopes[:1]
	}
	return local
}

// Scopes lists the groups of a frame's variables.
func (s *Session) Scopes(ctx context.Context, generation, frameID int) ([]Scope, error) {
	st, frame, err := s.redeem(generation, frameID, true)
	if err != nil {
		return nil, err
	}
	found, err := frame.peer.scopes(ctx, frame.id)
	scopes := []Scope{}
	for _, scope := range found {
		if scope.PresentationHint != "registers" {
			reference := s.issue(st, handle{peer: frame.peer, id: scope.VariablesReference})
			scopes = append(scopes, Scope{Name: scope.Name, Reference: reference, Expensive: scope.Expensive})
		}
	}
	return scopes, err
}

// Variables returns a page of a scope's or a value's parts, and whether more follow.
func (s *Session) Variables(ctx context.Context, generation, reference, start int) ([]Variable, bool, error) {
	st, container, err := s.redeem(generation, reference, false)
	if err != nil {
		return nil, false, err
	}
	return s.variables(ctx, st, container, start)
}

func (s *Session) variables(ctx context.Context, st *stop, container handle, start int) ([]Variable, bool, error) {
	found, err := s.partsFrom(ctx, container, start)
	if err != nil {
		return nil, false, err
	}
	found, more := page(found, 0, VariablesPerPage)
	variables := make([]Variable, len(found))
	for i, variable := range found {
		variables[i] = s.variable(ctx, st, container.peer, variable)
	}
	return variables, more, nil
}

// partsFrom is a page of a value's parts and at least one more, if it has them. Named parts follow numbered ones.
func (s *Session) partsFrom(ctx context.Context, container handle, start int) (found []godap.Variable, err error) {
	const wanted = VariablesPerPage + 1
	switch {
	case s.spec.Adapter.Quirks.PagesAll:
		return container.parts(ctx, "", start, wanted)
	case container.indexed == 0:
		return container.parts(ctx, "", start, 0)
	case start < container.indexed:
		found, err = container.parts(ctx, "indexed", start, min(wanted, container.indexed-start))
	}
	// An adapter that knows no filters has sent its named parts already.
	if err != nil || container.named == 0 || len(found) >= wanted || len(found) > max(0, container.indexed-start) {
		return found, err
	}
	named, err := container.parts(ctx, "named", max(0, start-container.indexed), 0)
	if len(named) > container.named {
		named = nil
	}
	return append(found, named...), err
}

// parts lists from start on. With a count, the adapter is asked to skip the earlier ones.
func (h handle) parts(ctx context.Context, filter string, start, count int) ([]godap.Variable, error) {
	arguments := godap.VariablesArguments{VariablesReference: h.id, Filter: filter}
	if count > 0 {
		arguments.Start, arguments.Count = start, count
	}
	var body godap.VariablesResponseBody
	err := h.peer.call(ctx, "variables", arguments, &body)
	if count > 0 && len(body.Variables) <= count {
		return body.Variables, err
	}
	return body.Variables[min(start, len(body.Variables)):], err
}

func (s *Session) variable(ctx context.Context, st *stop, p *peer, from godap.Variable) Variable {
	if s.spec.Adapter.Quirks.BareAggregates {
		from.Value = p.glimpse(ctx, from, 0)
	}
	from.Value = p.retell(ctx, from, 0)
	show := s.output.show
	parts := handle{peer: p, id: from.VariablesReference, indexed: from.IndexedVariables, named: from.NamedVariables}
	return Variable{
		Name: show(from.Name), Value: show(from.Value), Type: from.Type, Indexed: from.IndexedVariables,
		Reference: s.issue(st, parts),
	}
}

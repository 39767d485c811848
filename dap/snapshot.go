package dap

import (
	"cmp"
	"context"
	"slices"
	"time"

	"codeintel/internal/model"
)

// Bounds on what a stop shows unasked.
const (
	shownFrames   = 6
	shownLocals   = 25
	localsTimeout = 10 * time.Second
)

// view is what a stop shows of its frame.
type view struct {
	frames        []Frame
	framesOmitted bool
	locals        []Local
	localsOmitted int
	changed       []Change
	notes         model.Gaps
	before        map[string]string // the locals when this function was last seen, if it was
	expired       bool
}

// expireView makes the next snapshot read the locals again.
func (st *stop) expireView() {
	st.viewing.Lock()
	defer st.viewing.Unlock()
	if st.view != nil {
		st.view.expired = true
	}
}

// Snapshot describes the session. At a stop it reads the locals once.
func (s *Session) Snapshot(ctx context.Context) Snapshot {
	s.mu.Lock()
	st := s.current
	snapshot := Snapshot{
		State:       s.state,
		Generation:  s.generation,
		Reason:      s.output.show(s.reason),
		Breakpoints: map[string][]BreakpointStatus{},
	}
	for _, b := range s.allBreakpoints() {
		if !b.temporary {
			snapshot.Breakpoints[b.path] = append(snapshot.Breakpoints[b.path], s.status(b))
		}
	}
	if s.state.Ended() {
		snapshot.ExitCode, snapshot.NeverHit = s.exitCode, s.neverHit()
	}
	if st != nil {
		snapshot.Stop = &Stop{
			Reason:      st.event.Reason,
			Description: s.output.show(st.event.Description), Text: s.output.show(st.event.Text),
			ThreadID: s.threadID(st.thread), AllThreadsStopped: st.event.AllThreadsStopped,
		}
	}
	s.mu.Unlock()
	_, snapshot.OutputTruncated = s.Output()
	if st == nil {
		return snapshot
	}

	st.viewing.Lock()
	defer st.viewing.Unlock()
	if st.view == nil || st.view.expired {
		st.view = s.look(ctx, st)
	}
	// Copies, because masking and cutting may change a result in place.
	v := st.view
	snapshot.Frames, snapshot.FramesOmitted = slices.Clone(v.frames), v.framesOmitted
	snapshot.Locals, snapshot.LocalsOmitted = slices.Clone(v.locals), v.localsOmitted
	snapshot.Changed, snapshot.Notes = slices.Clone(v.changed), slices.Concat(st.notes, v.notes)
	if st.exception != nil {
		snapshot.Exception = new(*st.exception)
	}
	return snapshot
}

// look needs st.viewing.
func (s *Session) look(ctx context.Context, st *stop) *view {
	v := &view{}
	if len(st.frames) == 0 {
		v.notes = model.Gaps{
			{
				Kind:   model.GapStack,
				Reason: "this thread is running none of the project's code; list the threads, or set a breakpoint and continue",
			},
		}
		return v
	}
	focus := s.focus(st)
	for i, frame := range st.frames[focus:] {
		if i > 0 && s.isLibrary(frame) && !s.spec.Libraries {
			continue
		}
		v.framesOmitted = len(v.frames) == shownFrames
		if v.framesOmitted {
			break
		}
		v.frames = append(v.frames, s.frame(st, st.thread.peer, frame))
	}
	v.framesOmitted = v.framesOmitted || len(st.frames) == FramesPerPage && len(v.frames) == shownFrames

	locals, more, err := s.shownLocals(ctx, st, st.frames[focus].Id)
	if err != nil {
		v.expired = ctx.Err() != nil // the caller left, so the next one may have better luck
		v.notes = append(v.notes, model.Gap{Kind: model.GapLocals, Reason: "the locals could not be read: " + err.Error()})
		return v
	}
	if more {
		v.notes = append(
			v.notes,
			model.Gap{Kind: model.GapLocals, Reason: "there are more locals than were counted; page through the frame's scopes"},
		)
	}
	function, now := v.frames[0].Path+"\x00"+v.frames[0].Name, map[string]string{}
	for _, local := range locals {
		now[local.Name] = local.Value
	}
	s.mu.Lock()
	v.before, s.lastSeen[function] = s.lastSeen[function], now
	s.mu.Unlock()
	if st.view != nil {
		v.before = st.view.before
	}
	v.choose(locals)
	return v
}

// choose picks the locals to show, making room for those that changed.
func (v *view) choose(locals []Variable) {
	differs := func(local Variable) bool {
		old, known := v.before[local.Name]
		return v.before != nil && (!known || old != local.Value)
	}
	for _, local := range locals {
		if differs(local) && len(v.changed) < shownLocals {
			v.changed = append(v.changed, Change{Name: local.Name, Value: local.Value, Old: v.before[local.Name]})
		}
	}
	room := shownLocals - len(v.changed)
	for _, local := range locals {
		if !differs(local) {
			room--
		}
		if len(v.locals) < shownLocals && (differs(local) || room >= 0) {
			v.locals = append(v.locals, Local(local))
		}
	}
	v.localsOmitted = len(locals) - len(v.locals)
}

func (s *Session) shownLocals(ctx context.Context, st *stop, frameID int) ([]Variable, bool, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.spec.LocalsTimeout, localsTimeout))
	defer cancel()
	return s.locals(ctx, st, handle{peer: st.thread.peer, id: frameID}, 0)
}

// Locals returns a page of each of the scopes that hold a frame's own variables.
func (s *Session) Locals(ctx context.Context, generation, frameID, start int) ([]Variable, bool, error) {
	st, frame, err := s.redeem(generation, frameID, true)
	if err != nil {
		return nil, false, err
	}
	return s.locals(ctx, st, frame, start)
}

func (s *Session) locals(
	ctx context.Context,
	st *stop,
	frame handle,
	start int,
) (locals []Variable, more bool, err error) {
	p, locals := frame.peer, []Variable{}
	scopes, err := p.scopes(ctx, frame.id)
	for _, scope := range localScopes(scopes) {
		if scope.VariablesReference == 0 {
			continue
		}
		variables, cut, err := s.variables(ctx, st, handle{peer: p, id: scope.VariablesReference}, start)
		if err != nil {
			return nil, false, err
		}
		locals, more = append(locals, variables...), more || cut
	}
	return locals, more, err
}

package dap

import (
	"context"
	"slices"
	"time"

	godap "github.com/google/go-dap"

	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// stepPrecedence is how long other threads' stops wait for a step to finish, which
// may itself be waiting for one of them.
const stepPrecedence = time.Second

// stepping is a step under way.
type stepping struct {
	thread    thread
	motion    Motion
	from      []godap.StackFrame
	repeats   int
	returning bool // from a library
	overdue   bool // other stops no longer wait for it
}

// Motion is a way to resume, by its name in the protocol.
type Motion string

// The motions.
const (
	Continue Motion = "continue"
	Next     Motion = "next"
	StepIn   Motion = "stepIn"
	StepOut  Motion = "stepOut"
)

// resumed is the body of a continued event, and of the response to continue.
type resumed struct {
	ThreadID            int
	AllThreadsContinued *bool
}

// all reports whether every thread runs again, which holds unless the adapter denies it.
func (r resumed) all() bool { return r.AllThreadsContinued == nil || *r.AllThreadsContinued }

// Resume lets a stopped program run, which kills the stop's handles. Thread 0 is the one that stopped.
func (s *Session) Resume(ctx context.Context, motion Motion, generation, threadID int) error {
	var st *stop
	var target thread
	var err error
	var earlier []*stop
	// The state changes first, since the next stop may overtake the response.
	s.update(func() {
		if st, target, err = s.threadAt(generation, threadID); err != nil {
			return
		}
		if target != st.thread && (target.peer != st.thread.peer || !st.event.AllThreadsStopped) {
			s.queued = append(s.queued, st) // it stays at rest
		}
		elsewhere := func(other *stop) bool { return other.thread.peer != target.peer }
		earlier = slices.DeleteFunc(slices.Clone(s.queued), elsewhere)
		s.current, s.state = nil, Running
		if motion != Continue {
			s.beginStep(&stepping{thread: target, motion: motion, from: st.frames})
		}
		s.dropStops(func(t thread) bool { return t == target || st.event.AllThreadsStopped && t.peer == target.peer })
	})
	if err != nil {
		return err
	}
	var reply resumed
	err = target.peer.call(ctx, string(motion), map[string]int{"threadId": target.id}, &reply)
	if err == nil && motion == Continue && reply.all() {
		s.update(func() { s.dropThese(earlier) })
	}
	if model.Is(err, Refused) {
		s.update(func() {
			if !s.over && s.generation == generation {
				s.queued = slices.DeleteFunc(s.queued, func(other *stop) bool { return other == st })
				s.current, s.state, s.stepping = st, Stopped, nil
			}
		})
	}
	if model.Is(err, WrongState) {
		return nil // it ran to its end before the adapter could answer
	}
	return err
}

// dropThese forgets stops whose threads run again, but no later stop of those threads. It needs s.mu.
func (s *Session) dropThese(stale []*stop) {
	s.queued = slices.DeleteFunc(s.queued, func(st *stop) bool { return slices.Contains(stale, st) })
	if slices.Contains(stale, s.current) {
		s.current, s.state = nil, Running
	}
	s.promote()
}

// threadAt needs s.mu.
func (s *Session) threadAt(generation, threadID int) (*stop, thread, error) {
	st, err := s.stopAt(generation)
	if err != nil {
		return nil, thread{}, err
	}
	if threadID == 0 {
		return st, st.thread, nil
	}
	target, err := s.thread(threadID)
	return st, target, err
}

// beginStep needs s.mu.
func (s *Session) beginStep(step *stepping) {
	s.stepping = step
	time.AfterFunc(stepPrecedence, safe.Func(func() {
		s.update(func() {
			step.overdue = true
			s.promote()
		})
	}))
}

// Pause interrupts a running program. Thread 0 is the first of its newest process.
func (s *Session) Pause(ctx context.Context, threadID int) error {
	s.mu.Lock()
	var target thread
	err := s.live()
	switch {
	case err != nil:
	case s.current != nil:
		err = model.Problemf(
			WrongState,
			"the program is already stopped, at stop_generation %d; inspect it or resume it",
			s.generation,
		)
	case threadID != 0:
		target, err = s.thread(threadID)
	default:
		target.peer = s.peers[len(s.peers)-1]
	}
	s.mu.Unlock()
	if err != nil {
		return err
	}
	if threadID == 0 {
		target.id = 1 // some adapters list no threads while the program runs
		if threads, err := target.peer.threads(ctx); err == nil && len(threads) > 0 {
			target.id = threads[0].Id
		}
	}
	return target.peer.call(ctx, "pause", godap.PauseArguments{ThreadId: target.id}, nil)
}

// nextMotion is what a step must still do, if it has entered a library or not left its line. It needs s.mu.
func (s *Session) nextMotion(st *stop) Motion {
	const mostRepeats = 24
	step, quirks := s.stepping, s.spec.Adapter.Quirks
	if st.event.Reason != "step" || step == nil || step.thread != st.thread || step.motion == StepOut ||
		step.repeats == mostRepeats || len(st.frames) == 0 || len(step.from) == 0 {
		return ""
	}
	top, origin := st.frames[0], step.from[0]
	sameLine := len(st.frames) == len(step.from) && top.Line == origin.Line && top.Name == origin.Name
	step.repeats++
	switch {
	case quirks.EntersLibraries && !s.spec.Libraries && step.motion == StepIn && s.isLibrary(top) && !s.isLibrary(origin) &&
		len(st.frames) >= len(step.from):
		step.returning = true
		return StepOut
	case sameLine && (step.returning || quirks.StepsStutter):
		step.returning = false
		return step.motion
	}
	return ""
}

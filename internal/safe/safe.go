// Package safe starts goroutines whose panic ends that piece of work alone. One process
// serves many callers, so a bug that one file triggers must not end it for all of them.
package safe

import (
	"context"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"codeintel/internal/model"
)

// Do runs work, and turns its panic into an error. Use it wherever somebody waits for the result.
func Do(work func() error) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
			err = model.Problemf(model.Internal, "codeintel has a bug (%v); please report it: %s", bug, stack)
		}
	}()
	return work()
}

// Func wraps work that nobody waits for, such as a timer's. Its panic is logged.
func Func(work func()) func() {
	return func() {
		err := Do(func() error {
			work()
			return nil
		})
		if err != nil {
			slog.Error("background work failed", "error", err.Error())
		}
	}
}

// Go is the go statement, with a panic logged.
func Go(work func()) { go Func(work)() }

// Group is a sync.WaitGroup whose goroutines' panics are logged.
type Group struct{ running sync.WaitGroup }

// Go starts work.
func (g *Group) Go(work func()) { g.running.Go(Func(work)) }

// Wait returns once all the work has ended.
func (g *Group) Wait() { g.running.Wait() }

// Tasks is an errgroup.Group in which a panic is an error. The zero value has no limit.
type Tasks struct {
	group  errgroup.Group
	cancel context.CancelFunc
	failed sync.Once
	first  error
}

// NewTasks runs at most limit tasks at once. The context ends with the first failure, or with Wait.
func NewTasks(ctx context.Context, limit int) (*Tasks, context.Context) {
	tasks := &Tasks{}
	tasks.group.SetLimit(limit)
	ctx, tasks.cancel = context.WithCancel(ctx)
	return tasks, ctx
}

// Go starts work, once there is room for it.
func (t *Tasks) Go(work func() error) {
	t.group.Go(func() error {
		err := Do(work)
		if err != nil {
			t.fail(err)
		}
		return nil
	})
}

func (t *Tasks) fail(err error) {
	t.failed.Do(func() { t.first = err })
	if t.cancel != nil {
		t.cancel()
	}
}

// Wait returns the first failure, once all the work has ended.
func (t *Tasks) Wait() error {
	_ = t.group.Wait() // failures are kept in first
	t.fail(nil)
	return t.first
}

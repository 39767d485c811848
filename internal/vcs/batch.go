package vcs

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"sync"
	"time"

	"codeintel/internal/proc"
	"codeintel/internal/safe"
)

// batchIdle is how long a batch process waits for another request.
const batchIdle = 200 * time.Millisecond

// batch is a git command that answers one request after another. Its process starts on demand
// and ends when idle, so a burst of requests costs one process and nobody has to close it.
type batch struct {
	spec proc.Spec

	mu      sync.Mutex // held for a whole exchange, since the replies come in order
	process *proc.Process
	replies *bufio.Reader
	idle    *time.Timer
}

// ask sends a request, and has read take the whole of its reply.
func (b *batch) ask(ctx context.Context, request string, read func(*bufio.Reader) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := b.startLocked(); err != nil {
		return err
	}
	detach := context.AfterFunc(ctx, safe.Func(b.process.Stop))
	_, err := io.WriteString(b.process.Stdin, request)
	if err == nil {
		err = read(b.replies)
	}
	interrupted := !detach()
	if err != nil || interrupted {
		b.stopLocked() // its next reply could be the rest of this one
		return cmp.Or(ctx.Err(), err)
	}
	b.idle.Reset(batchIdle)
	return nil
}

func (b *batch) startLocked() error {
	if b.process != nil {
		b.idle.Stop()
		return nil
	}
	process, err := proc.Start(b.spec)
	if err != nil {
		return err
	}
	b.process = process
	b.replies = bufio.NewReader(process.Stdout)
	b.idle = time.AfterFunc(batchIdle, safe.Func(b.stop))
	b.idle.Stop() // it runs only between requests
	return nil
}

func (b *batch) stop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stopLocked()
}

func (b *batch) stopLocked() {
	if b.process != nil {
		b.process.Stop()
		b.process = nil
	}
}

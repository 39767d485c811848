package main

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"codeintel/core"
	"codeintel/httpapi"
	"codeintel/internal/model"
	"codeintel/internal/state"
	"codeintel/mcp"
)

// sidecarTries allows for a sidecar that ends just as it is reached.
const sidecarTries = 2

// link is where an MCP client's context lives.
type link interface {
	Call(ctx context.Context, call core.ClientCall, progress func(string)) (core.ClientReply, error)
	Ended() bool
	Close()
}

// backend runs an MCP client's tools in the shared sidecar, and finds or starts another when that ends.
type backend struct {
	client core.ClientSpec
	log    *slog.Logger
	life   context.Context
	end    context.CancelFunc

	mu   sync.Mutex // guards the rest; held while connecting
	link link
	// usable says which sidecar to take, and not to replace.
	usable func(card) bool
}

func newBackend(client core.ClientSpec, log *slog.Logger) (mcp.Backend, error) {
	if _, err := state.Locate(client.Env); err != nil {
		return nil, err
	}
	slog.SetDefault(log) // the error stream holds lines of JSON alone
	b := &backend{client: client, log: log, usable: card.current}
	b.life, b.end = context.WithCancel(context.Background())
	return b, nil
}

func (b *backend) Start() {
	_, err := b.connect()
	if err != nil && b.life.Err() == nil {
		b.log.Warn("calls will fail until this is put right", "error", err.Error())
	}
}

// Call runs the call again if the sidecar's end kept it from running, or cut off one that changes nothing.
func (b *backend) Call(ctx context.Context, call core.ClientCall, progress func(string)) (core.ClientReply, error) {
	for try := 1; ; try++ {
		to, err := b.connect()
		if err != nil {
			return core.ClientReply{}, err
		}
		reply, err := to.Call(ctx, call, progress)
		lost := errors.Is(err, httpapi.ErrCutOff)
		notRun := errors.Is(err, httpapi.ErrNotRun)
		again := notRun || call.Repeatable && (lost || reply.Interrupted)
		switch {
		case again && try < sidecarTries && ctx.Err() == nil:
			progress("the background process has ended; asking a new one")
		case lost && !call.Repeatable:
			return reply, model.Problemf(model.Cancelled, "the background process ended during the call, which may "+
				"or may not have taken effect; an edit is wholly made or wholly taken back at the next call, "+
				"so ask for status and look at the files. Proposals and debug sessions are gone")
		case lost || notRun:
			return reply, model.Problemf(model.Cancelled,
				"the background process ended twice during the call; ask again, or run `codeintel doctor`")
		default:
			return reply, err
		}
	}
}

func (b *backend) connect() (link, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.link != nil && !b.link.Ended() {
		return b.link, nil
	}
	opened, err := b.open()
	// From now on another version is most likely an upgrade, which an old server must not undo.
	b.usable = func(found card) bool { return found.Format == cardFormat }
	if err != nil {
		return nil, err
	}
	b.link = opened
	return opened, nil
}

func (b *backend) open() (link, error) {
	note := func(line string) { b.log.Info(line) }
	var lease *httpapi.Lease
	var err error
	for range sidecarTries {
		if b.life.Err() != nil {
			return nil, b.life.Err()
		}
		err = withUsableSidecar(b.life, b.usable, func(client *httpapi.Client) (err error) {
			lease, err = client.Lease(b.life, b.client, note)
			return err
		})
		if err == nil {
			return lease, nil
		}
		if isRefusal(err) {
			return nil, err
		}
	}
	b.log.Warn("serving from this process alone, as no sidecar can be had", "error", err.Error())
	return openOwnHost(b.life, b.client, note)
}

func (b *backend) Close() {
	b.end()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.link != nil {
		b.link.Close()
	}
}

package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"codeintel/core"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// releaseLimit is how long Close waits for the context's processes to end. They end regardless.
const releaseLimit = 5 * time.Second

// Lease is an MCP client's context in the shared sidecar. The context ends with it, or with this process.
type Lease struct {
	client *Client
	path   string
	hangUp context.CancelFunc
	ended  atomic.Bool
}

// Lease opens a client's context, and starts the work that needs no call. Only the opening heeds ctx.
func (c *Client) Lease(ctx context.Context, client core.ClientSpec, note func(string)) (*Lease, error) {
	held, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	unlink := context.AfterFunc(ctx, hangUp)
	defer unlink()
	response, err := c.send(held, http.MethodPost, LeasesPath, client) //nolint:bodyclose // hanging up closes it
	if err != nil {
		hangUp()
		return nil, err
	}
	lines := json.NewDecoder(response.Body)
	var first leaseLine
	switch response.StatusCode {
	case http.StatusOK:
		err = lines.Decode(&first)
	case http.StatusNotFound:
		err = errors.New("the sidecar is of a release that serves no MCP client")
	default:
		err = readReply(response, nil)
	}
	if err != nil {
		hangUp()
		return nil, err
	}
	lease := &Lease{client: c, path: LeasesPath + "/" + first.ID, hangUp: hangUp}
	safe.Go(func() { lease.listen(lines, note) })
	return lease, nil
}

func (l *Lease) listen(lines *json.Decoder, note func(string)) {
	defer l.abandon()
	for {
		var line leaseLine
		if lines.Decode(&line) != nil {
			return
		}
		note(line.Note)
	}
}

// abandon leaves the calls under way to get their replies, or their errors.
func (l *Lease) abandon() {
	l.ended.Store(true)
	l.hangUp()
	l.client.Close()
}

// Ended reports whether the context is known to be gone.
func (l *Lease) Ended() bool { return l.ended.Load() }

// The errors of a call that met the end of its sidecar.
var (
	ErrNotRun = errors.New("the sidecar had ended")
	ErrCutOff = errors.New("the sidecar ended during the call")
)

// Call runs a tool. After ErrNotRun, ErrCutOff or an interrupted reply, the lease has ended.
func (l *Lease) Call(ctx context.Context, call core.ClientCall, progress func(string)) (core.ClientReply, error) {
	client := *l.client
	client.Caller.Progress = progress
	var reply core.ClientReply
	err := client.Do(ctx, http.MethodPost, l.path, call, &reply)
	var refusal *model.Problem
	var broken *net.OpError
	switch {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case reply.Code == session.NoContext, model.Is(err, session.NoContext), model.Is(err, Unauthorized),
		errors.As(err, &broken) && broken.Op == "dial":
		l.abandon()
		return reply, ErrNotRun
	case err != nil && !errors.As(err, &refusal):
		l.abandon()
		return reply, fmt.Errorf("%w: %w", ErrCutOff, err)
	case reply.Interrupted:
		l.abandon()
	}
	return reply, err
}

// Close ends the context, and waits a little for its servers and debuggees to be gone.
func (l *Lease) Close() {
	if !l.Ended() {
		ctx, cancel := context.WithTimeout(context.Background(), releaseLimit)
		defer cancel()
		_ = l.client.Do(ctx, http.MethodDelete, l.path, nil, nil) // hanging up does the same
	}
	l.abandon()
}

package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"go.lsp.dev/protocol"

	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/text"
)

// exitWait is how long a server whose output closed has to show its exit status.
const exitWait = 2 * time.Second

var (
	generations atomic.Int64
	errStopped  = errors.New("was stopped")
)

// instance is one run of a server. Its goroutines (the connection's reader and
// writer, initialize, and reap) all end when it fails or is stopped.
type instance struct {
	launch     *Launch
	generation int
	process    *proc.Process
	conn       *jsonrpc2.Conn
	nextID     atomic.Uint64

	initialized chan struct{}
	offered     offers       // set before initialized closes
	dialect     text.Dialect // likewise

	failing sync.Once
	failed  chan struct{}
	cause   error         // set before failed closes
	gone    chan struct{} // the whole process tree has ended
	problem error         // set before gone closes

	heard heard     // what the server has told us unasked
	docs  documents // owned by whoever holds the server's queue
}

func spawn(launch *Launch, cursor int64) (*instance, error) {
	in := &instance{
		launch: launch, generation: int(generations.Add(1)),
		initialized: make(chan struct{}), failed: make(chan struct{}), gone: make(chan struct{}),
		docs: newDocuments(cursor),
	}
	if err := in.heard.init(launch.Quirks); err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp(launch.Scratch, "server-")
	if err == nil {
		in.process, err = proc.Start(proc.Spec{Argv: withTemp(launch.Argv, temp), Dir: launch.Dir, Env: launch.Env.With("TMPDIR", temp)})
	}
	if err != nil {
		_ = os.RemoveAll(temp)
		return nil, model.Problemf(model.ServerFailed,
			"server %s did not start (%v); check its command, or run `codeintel tools repair`", launch.Name, err)
	}
	wire := newStream(in.process.Stdout, in.process.Stdin, launch.Limits.Hang, in.fail)
	in.conn = jsonrpc2.NewConn(context.Background(), wire, in, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	go in.reap(temp)
	go in.initialize()
	return in, nil
}

// fail ends the instance. The first cause is the one reported.
func (in *instance) fail(cause error) {
	in.failing.Do(func() {
		in.cause = cause
		close(in.failed)
	})
}

func (in *instance) stop() {
	in.fail(errStopped)
	<-in.gone
}

func (in *instance) hasFailed() bool {
	select {
	case <-in.failed:
		return true
	default:
		return false
	}
}

func (in *instance) reap(temp string) {
	<-in.failed
	what := in.cause.Error()
	if errors.Is(in.cause, io.EOF) {
		select {
		case <-in.process.Done():
			what = "ended with " + in.process.Wait().String()
		case <-time.After(exitWait):
			what = "closed its pipes"
		}
	}
	in.process.Stop()
	_ = in.conn.Close()
	_ = os.RemoveAll(temp)
	reason := fmt.Sprintf("server %s %s; the next call starts it again", in.launch.Name, what)
	if tail := in.process.StderrTail(); tail != "" && !errors.Is(in.cause, errStopped) {
		reason += ". Its last words: " + lastWords(tail)
	}
	in.problem = &model.Problem{Code: model.ServerFailed, Reason: reason}
	close(in.gone)
}

// ended is the error of every call on a failed instance.
func (in *instance) ended() error {
	<-in.gone
	return in.problem
}

// replyError is a server's own refusal of one request.
type replyError struct {
	problem error
	code    int64
}

func (e *replyError) Error() string { return e.problem.Error() }
func (e *replyError) Unwrap() error { return e.problem }

// The error codes with which a server asks for the request again.
const contentModified, serverCancelled = -32801, -32802

// call sends a request and decodes its reply into result, which may be nil.
func (in *instance) call(ctx context.Context, method string, params, result any) error {
	for delay := 10 * time.Millisecond; ; delay *= 2 {
		raw, err := in.exchange(ctx, method, params)
		var refusal *replyError
		if errors.As(err, &refusal) && (refusal.code == contentModified || refusal.code == serverCancelled) && delay < 3*time.Second {
			select {
			case <-time.After(delay):
				continue
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if err != nil || result == nil {
			return err
		}
		if err := json.Unmarshal(raw, result); err != nil {
			return model.Problemf(model.ServerFailed,
				"server %s answered %s in a form that LSP does not allow (%v); report it to its makers", in.launch.Name, method, err)
		}
		return nil
	}
}

// exchange returns when the caller gives up, but the reply is still awaited: a
// server that owes one for too long is ended as hung.
func (in *instance) exchange(ctx context.Context, method string, params any) (json.RawMessage, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	id := jsonrpc2.ID{Num: in.nextID.Add(1)}
	waiter, err := in.conn.DispatchCall(ctx, method, params, jsonrpc2.PickID(id))
	if err != nil {
		in.fail(io.EOF)
		return nil, in.ended()
	}
	var raw json.RawMessage
	answered := make(chan error, 1)
	go func() {
		hang := time.AfterFunc(in.launch.Limits.Hang, func() {
			in.fail(fmt.Errorf("did not answer %s within %s and was ended (see hang_seconds)", method, in.launch.Limits.Hang))
		})
		defer hang.Stop()
		answered <- waiter.Wait(context.Background(), &raw)
	}()
	select {
	case <-ctx.Done():
		in.notify(protocol.MethodCancelRequest, object{"id": id.Num})
		return nil, ctx.Err()
	case err = <-answered:
	}
	var refusal *jsonrpc2.Error
	switch {
	case err == nil:
		return raw, nil
	case errors.As(err, &refusal):
		code := model.ServerFailed
		if refusal.Code == jsonrpc2.CodeMethodNotFound {
			code = model.Unsupported
		}
		return nil, &replyError{code: refusal.Code, problem: model.Problemf(code,
			"server %s refused %s: %s", in.launch.Name, method, firstLines(refusal.Message))}
	}
	in.fail(io.EOF)
	return nil, in.ended()
}

// notify cannot fail by itself: on a dead connection the next call reports why.
func (in *instance) notify(method string, params any) {
	_ = in.conn.Notify(context.Background(), method, params)
}

package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"codeintel/internal/follow"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/safe"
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
	disk       Disk
	started    follow.Start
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
	known known     // likewise

	watchers  *watchList
	reader    *reader      // of what lies beyond the disk's log
	refreshes atomic.Int64 // how often a server that may answer too early has asked for new pulls

	capturing atomic.Pointer[capture] // set while a refactoring's command runs
}

func spawn(launch *Launch, disk Disk) (*instance, error) {
	_, cursor, _ := disk.Since(math.MaxInt64)
	in := &instance{
		launch: launch, disk: disk, started: follow.Now(launch.Root), generation: int(generations.Add(1)),
		initialized: make(chan struct{}), failed: make(chan struct{}), gone: make(chan struct{}),
		docs: newDocuments(cursor), watchers: newWatchList(launch.Dir),
	}
	if err := in.heard.init(launch.Quirks); err != nil {
		return nil, err
	}
	in.watchers.add(unregisteredWatchers(launch)...)
	temp, err := os.MkdirTemp(launch.Scratch, "server-")
	if err == nil {
		spec := proc.Spec{Argv: withTemp(launch.Argv, temp), Dir: launch.Dir, Env: launch.Env.With("TMPDIR", temp)}
		in.process, err = proc.Start(spec)
	}
	if err != nil {
		_ = os.RemoveAll(temp)
		return nil, model.Problemf(model.ServerFailed,
			"server %s did not start (%v); check its command, or run `codeintel tools repair`", launch.Name, err)
	}
	wire := newStream(in.process.Stdout, in.process.Stdin, launch.Limits.Hang, in.fail)
	in.conn = jsonrpc2.NewConn(context.Background(), wire, in, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	safe.Go(func() { in.reap(temp) })
	safe.Go(func() {
		if err := safe.Do(in.initialize); err != nil {
			in.fail(fmt.Errorf("failed its handshake (%w)", err))
		}
	})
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
	defer close(in.gone)
	<-in.failed
	in.problem = model.Problemf(model.ServerFailed, "server %s ended; ask again", in.launch.Name)
	what, exitCode := in.cause.Error(), 0
	if errors.Is(in.cause, io.EOF) {
		select {
		case <-in.process.Done():
			exit := in.process.Wait()
			what, exitCode = "ended with "+exit.String(), exit.Code
		case <-time.After(exitWait):
			what = "closed its pipes"
		}
	}
	in.process.Stop()
	_ = in.conn.Close()
	_ = os.RemoveAll(temp)
	if damage := in.damage(exitCode); damage != nil {
		in.problem = model.Problemf(model.ServerFailed, "server %s cannot run, since %v", in.launch.Name, damage)
		return
	}
	reason := fmt.Sprintf("server %s %s; the next call starts it again", in.launch.Name, what)
	if tail := in.process.StderrTail(); tail != "" && !errors.Is(in.cause, errStopped) {
		reason += ". Its last words: " + lastWords(tail)
	}
	in.problem = &model.Problem{Code: model.ServerFailed, Reason: reason}
	if errors.Is(in.cause, errSilent) {
		in.problem = silenceError{in.problem}
	}
}

// damage looks for the cause of a failure in the server's own files, where it may lie there.
func (in *instance) damage(exitCode int) error {
	if in.launch.Verify == nil || errors.Is(in.cause, errStopped) {
		return nil
	}
	select {
	case <-in.initialized:
		if exitCode <= 0 {
			return nil
		}
	default:
	}
	return in.launch.Verify()
}

// ended is the error of every call on a failed instance.
func (in *instance) ended() error {
	<-in.gone
	return in.problem
}

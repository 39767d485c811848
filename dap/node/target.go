package node

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"codeintel/internal/safe"

	"github.com/coder/websocket"
)

// target is a process or a worker.
type target struct {
	*inspector
	adapter *adapter
	id      int
	name    string
	worker  bool

	// binding orders changes to installed, and is held while the inspector answers.
	binding   sync.Mutex
	installed map[site]string // the inspector's id for each

	// acting orders the handling of pauses and resumptions, and guards the next group.
	acting     sync.Mutex
	step       *step
	blackboxed bool
	throws     []*throw
	lastThrow  int
	hooks      map[string]string // a runner's breakpoint, to the expression for its error

	mu           sync.Mutex // guards what follows; never held during a call
	booted       bool
	wantsPause   bool
	stop         *stop
	scripts      map[string]*script // by id
	mapped       map[string]*script // by file: the latest that has a source map
	runnerSource []*script          // of test runners, not yet hooked
	sites        map[string]site    // by the inspector's id
	workers      map[string]*target
}

func (a *adapter) newTarget(parent context.Context, name string, worker bool, write func([]byte)) *target {
	ctx, cancel := context.WithCancel(parent)
	t := &target{
		inspector: &inspector{ctx: ctx, cancel: cancel, write: write, waiting: map[int]chan inspectorMessage{}},
		adapter:   a, name: name, worker: worker,
		installed: map[site]string{}, hooks: map[string]string{}, scripts: map[string]*script{}, mapped: map[string]*script{},
		sites: map[string]site{}, workers: map[string]*target{},
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lastID++
	t.id = a.lastID
	return t
}

// attach serves a process until it ends.
func (a *adapter) attach(address, name string) {
	socket, err := dialInspector(a.ctx, address)
	if err != nil {
		if a.ctx.Err() == nil {
			a.print("console", fmt.Sprintf("%s cannot be debugged: %v\n", name, err))
		}
		return
	}
	defer func() { _ = socket.CloseNow() }()
	t := a.newTarget(a.ctx, name, false, func(message []byte) { _ = socket.Write(a.ctx, websocket.MessageText, message) })
	defer t.cancel()
	safe.Go(t.serve)
	for {
		_, content, err := socket.Read(t.ctx)
		if err != nil {
			return
		}
		t.dispatch(content)
	}
}

// serve prepares a waiting target, lets it run, and forgets it when it has ended.
func (t *target) serve() {
	a := t.adapter
	t.start("Debugger.enable", nil)
	held := "beforeScriptWithSourceMapExecution"
	if a.wantsEntry() {
		held = "beforeScriptExecution"
	}
	t.start("Debugger.setInstrumentationBreakpoint", object{"instrumentation": held})
	if !t.worker {
		t.start("NodeWorker.enable", object{"waitForDebuggerOnStart": true})
		t.start("NodeRuntime.notifyWhenWaitingForDisconnect", object{"enabled": true})
	}
	select {
	case <-a.configured:
	case <-t.ctx.Done():
		return
	}
	a.mu.Lock()
	a.targets = append(a.targets, t)
	a.mu.Unlock()
	t.watchExceptions()
	t.bind()
	t.release()

	<-t.ctx.Done()
	a.mu.Lock()
	a.targets = slices.DeleteFunc(a.targets, func(other *target) bool { return other == t })
	a.mu.Unlock()
	if t.leaveStop() != nil {
		a.conn.Emit("continued", object{"threadId": t.id, "allThreadsContinued": false})
	}
}

// release repeats itself, because a process announces itself just before it starts to wait.
func (t *target) release() {
	for t.call("Runtime.runIfWaitingForDebugger", nil, nil) == nil && !t.worker {
		select {
		case <-time.After(20 * time.Millisecond):
		case <-t.ctx.Done():
		}
		t.mu.Lock()
		booted := t.booted
		t.mu.Unlock()
		if booted {
			return
		}
	}
}

// dispatch runs on the reader, so whatever needs an answer gets a goroutine.
func (t *target) dispatch(content []byte) {
	event, isEvent := t.receive(content)
	if !isEvent {
		return
	}
	switch event.Method {
	case "Debugger.scriptParsed":
		t.parsed(paramsOf[parsedEvent](event))
	case "Debugger.breakpointResolved":
		resolved := paramsOf[struct {
			BreakpointID string
			Location     location
		}](event)
		t.resolved(resolved.BreakpointID, resolved.Location)
	case "Debugger.paused":
		t.mu.Lock()
		t.booted = true
		t.mu.Unlock()
		pause := paramsOf[pausedEvent](event)
		safe.Go(func() { t.paused(pause) })
	case "NodeRuntime.waitingForDisconnect":
		t.cancel()
	case "NodeWorker.attachedToWorker", "NodeWorker.receivedMessageFromWorker", "NodeWorker.detachedFromWorker":
		t.workerEvent(event)
	}
}

func paramsOf[T any](event inspectorMessage) (params T) {
	_ = json.Unmarshal(event.Params, &params)
	return params
}

func (t *target) workerEvent(event inspectorMessage) {
	params := paramsOf[struct {
		SessionID, Message string
		WorkerInfo         struct{ WorkerID string }
	}](event)
	t.mu.Lock()
	worker := t.workers[params.SessionID]
	t.mu.Unlock()
	switch {
	case event.Method == "NodeWorker.attachedToWorker":
		name := fmt.Sprintf("worker %s of %s", params.WorkerInfo.WorkerID, t.name)
		worker = t.adapter.newTarget(t.ctx, name, true, func(message []byte) {
			t.start("NodeWorker.sendMessageToWorker", object{"sessionId": params.SessionID, "message": asASCII(message)})
		})
		t.mu.Lock()
		t.workers[params.SessionID] = worker
		t.mu.Unlock()
		safe.Go(worker.serve)
	case worker == nil:
	case event.Method == "NodeWorker.receivedMessageFromWorker":
		worker.dispatch([]byte(params.Message))
	default:
		worker.cancel()
		t.mu.Lock()
		delete(t.workers, params.SessionID)
		t.mu.Unlock()
	}
}

// asASCII escapes the rest of Unicode, which Node garbles on its way to a worker.
func asASCII(message []byte) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(string(message))) {
		if unit < utf8.RuneSelf {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

// Package node is a debug adapter for Node. It speaks the Debug Adapter Protocol to
// a client and the V8 inspector protocol to the program. Every process and worker of
// the program is one thread, and is held until its breakpoints are in place. Places
// are those of the original source. Showing a value runs no getter and no proxy trap.
package node

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	godap "github.com/google/go-dap"

	"codeintel/dap/wire"
	"codeintel/internal/proc"
	"codeintel/internal/safe"
)

// adapter serves one launch. Each request and each target has a goroutine, and ctx ends them.
type adapter struct {
	ctx        context.Context
	conn       *wire.Conn
	scratch    string
	configured chan struct{}
	configure  sync.Once

	mu          sync.Mutex // guards what follows; never held during a call
	options     launchOptions
	program     *proc.Process
	stdout      *drain // set before any target exists
	entered     bool   // the entry stop has been made
	exceptions  []string
	targets     []*target
	breakpoints map[string][]*breakpoint
	handles     map[int]handle
	lastID      int // of targets, breakpoints and handles alike
}

// Serve runs the adapter until its stream ends, and returns once the program is gone.
// Scratch is a private folder, which is removed when the program ends.
func Serve(stream io.ReadWriteCloser, scratch string) {
	ctx, cancel := context.WithCancel(context.Background())
	a := &adapter{
		ctx: ctx, conn: wire.New(stream), scratch: scratch, configured: make(chan struct{}),
		breakpoints: map[string][]*breakpoint{}, handles: map[int]handle{},
	}
	a.conn.Serve(func(request wire.Message) {
		if request.Type == "request" {
			safe.Go(func() { a.answer(request) })
		}
	})
	<-a.conn.Done()
	cancel()
	a.mu.Lock() // launch holds it from its look at ctx until the program is recorded
	program := a.program
	a.mu.Unlock()
	if program != nil {
		program.Stop()
	}
}

type handler func(a *adapter, arguments json.RawMessage) (body any, err error)

func typed[A any](serve func(*adapter, A) (any, error)) handler {
	return func(a *adapter, raw json.RawMessage) (any, error) {
		var arguments A
		if err := json.Unmarshal(raw, &arguments); err != nil && len(raw) > 0 {
			return nil, err
		}
		return serve(a, arguments)
	}
}

func (a *adapter) answer(request wire.Message) {
	serve, known := map[string]handler{
		"initialize":              typed((*adapter).initialize),
		"launch":                  typed((*adapter).launch),
		"setBreakpoints":          typed((*adapter).setBreakpoints),
		"setExceptionBreakpoints": typed((*adapter).setExceptionBreakpoints),
		"configurationDone":       typed((*adapter).configurationDone),
		"disconnect":              typed((*adapter).disconnect),
		"threads":                 typed((*adapter).threads),
		"pause":                   typed((*adapter).pause),
		"continue":                resume(""),
		"next":                    resume(stepOver),
		"stepIn":                  resume(stepInto),
		"stepOut":                 resume(stepOut),
		"stackTrace":              typed((*adapter).stackTrace),
		"scopes":                  typed((*adapter).scopes),
		"variables":               typed((*adapter).variables),
		"evaluate":                typed((*adapter).evaluate),
		"setVariable":             typed((*adapter).setVariable),
		"setExpression":           typed((*adapter).setExpression),
	}[request.Command]
	if !known {
		a.conn.Reply(request, nil, fmt.Errorf("the Node adapter does not support %s", request.Command))
		return
	}
	body, err := serve(a, request.Arguments)
	a.conn.Reply(request, body, err)
}

func (*adapter) initialize(struct{}) (any, error) {
	return godap.Capabilities{
		SupportsConfigurationDoneRequest: true, SupportsConditionalBreakpoints: true, SupportsLogPoints: true,
		SupportsSetVariable: true, SupportsSetExpression: true,
		ExceptionBreakpointFilters: []godap.ExceptionBreakpointsFilter{
			{Filter: "uncaught", Label: "Uncaught exceptions and failing tests", Default: true},
			{Filter: "raised", Label: "All exceptions"},
		},
	}, nil
}

func (a *adapter) configurationDone(struct{}) (any, error) {
	a.configure.Do(func() { close(a.configured) })
	return nil, nil
}

// disconnect leaves the ending to Serve, once the client has closed the stream.
func (*adapter) disconnect(struct{}) (any, error) { return nil, nil }

// threads puts first the newest process, where a test or a server usually runs.
func (a *adapter) threads(struct{}) (any, error) {
	var processes, workers []godap.Thread
	for _, t := range slices.Backward(a.allTargets()) {
		if thread := (godap.Thread{Id: t.id, Name: t.name}); t.worker {
			workers = append(workers, thread)
		} else {
			processes = append(processes, thread)
		}
	}
	return object{"threads": slices.Concat([]godap.Thread{}, processes, workers)}, nil
}

func (a *adapter) allTargets() []*target {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.targets)
}

func (a *adapter) target(id int) (*target, error) {
	for _, t := range a.allTargets() {
		if t.id == id {
			return t, nil
		}
	}
	return nil, fmt.Errorf("thread %d has ended or not yet started", id)
}

func (a *adapter) print(category, text string) {
	a.conn.Emit("output", godap.OutputEventBody{Category: category, Output: text})
}

// Package mcp serves the core's tools to an MCP client on standard streams, and
// sets clients up to start it. The output carries protocol lines and nothing
// else, and the handshake waits for no work on the project.
package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"
	"unicode/utf8"

	"codeintel/core/access"
	"codeintel/core/config"
	"codeintel/core/intel"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/text"
)

const (
	defaultProtocol = "2025-03-26"
	// bootDelay is how long the first index build leaves the cores to a handshake that is slow to come.
	bootDelay = 500 * time.Millisecond
	maxCalls  = 256

	instructions = "Use code_intel before grepping or reading many files. Give a query to find code by what it does; " +
		"a symbol for its definition; operation references, with symbol and relativePath, for its uses; impact before changing it; " +
		"architecture for call paths; diagnostics, with relativePath, after an edit. Indexes build and refresh by themselves. " +
		"Trust source, compiler and tests first, then the language server, then the graph, then search."
)

// Options describe a server.
type Options struct {
	Env root.Env
	// Tools names those to offer beside code_intel, or holds "all".
	Tools   []string
	Version string
	In      io.Reader
	// Out takes the protocol, and Logs lines of JSON.
	Out, Logs io.Writer
}

type server struct {
	writer
	version string
	boot    *session.Context
	tools   []tool
	log     *slog.Logger
	// shaken and started are each called when the client first gets that far.
	shaken, started func()

	mu      sync.Mutex // guards calls and running
	calls   map[string]*context.CancelFunc
	running int // more than len(calls) if an id is used twice
}

// Serve answers requests until the input or ctx ends, and then ends all that it started.
func Serve(ctx context.Context, options Options) error {
	boot, allowed, err := config.ServerRoots(options.Env)
	if err != nil {
		return err
	}
	tools, grants, err := offered(options.Tools)
	if err != nil {
		return err
	}
	host, err := session.NewHost(options.Env)
	if err != nil {
		return err
	}
	defer host.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	handshake := make(chan struct{})
	s := &server{
		writer: writer{out: options.Out}, version: options.Version, tools: tools, log: newLog(options),
		shaken: sync.OnceFunc(func() { close(handshake) }), calls: map[string]*context.CancelFunc{},
	}
	settings := host.Variables
	settings.Serving, settings.Allowed, settings.Handshake, settings.Log = true, allowed, handshake, s.log
	if s.boot, err = host.Open(session.Spec{
		Root: boot.String(), Owner: "mcp", Cwd: workingFolder(), Consent: grants, MayInstall: true,
		Config: map[string]any{"max_workspaces": settings.MaxRoots},
		// Each call of code_intel brings its own limit, of two minutes at most.
		Defaults: map[string]any{"request_seconds": 120},
	}); err != nil {
		return err
	}
	s.started = sync.OnceFunc(func() { s.start(ctx) })
	defer time.AfterFunc(bootDelay, safe.Func(s.started)).Stop()
	s.log.Info("serving", "root", boot, "version", options.Version)

	safe.Go(func() { // it may stay blocked on the input, which only the process's end can stop
		defer cancel()
		s.read(ctx, options.In)
	})
	<-ctx.Done()
	return nil
}

// start registers the boot root. One that is denied is skipped.
func (s *server) start(ctx context.Context) {
	ctx, done, err := s.boot.Begin(ctx, access.Semantic)
	if err == nil {
		defer done()
		err = intel.Boot(ctx, s.boot)
	}
	if err != nil && !model.Is(err, model.Cancelled) {
		s.log.Info("the boot root is not indexed", "reason", err.Error())
	}
}

func (s *server) read(ctx context.Context, in io.Reader) {
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, tooLong, err := readLine(lines)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(text.BOM)))
		var r request
		switch {
		case tooLong:
			s.reply(nil, nil, &failure{parseError, "Parse error: the line is over 16 MiB"})
		case len(line) == 0:
		case !json.Valid(line) || !utf8.Valid(line):
			s.reply(nil, nil, &failure{parseError, "Parse error: send one JSON-RPC message per line, in UTF-8"})
		case line[0] != '{' || json.Unmarshal(line, &r) != nil:
			s.reply(r.ID, nil, &failure{invalidRequest, "Invalid Request: send one JSON-RPC object per line"})
		default:
			s.handle(ctx, r)
		}
		if err != nil {
			return
		}
	}
}

func (s *server) handle(ctx context.Context, r request) {
	var params struct {
		ProtocolVersion string          `json:"protocolVersion"`
		RequestID       json.RawMessage `json:"requestId"`
		Name            string          `json:"name"`
		Arguments       json.RawMessage `json:"arguments"`
	}
	_ = json.Unmarshal(r.Params, &params) // a field of the wrong type counts as absent
	type fields = map[string]any
	switch {
	case r.Method == "notifications/cancelled":
		s.mu.Lock()
		defer s.mu.Unlock()
		if cancel := s.calls[string(params.RequestID)]; cancel != nil {
			(*cancel)()
		}
	case r.ID == nil:
	case r.Method == "initialize":
		s.reply(r.ID, fields{
			"protocolVersion": cmp.Or(params.ProtocolVersion, defaultProtocol), "instructions": instructions,
			"capabilities": fields{"tools": fields{"listChanged": false}}, "serverInfo": fields{"name": "codeintel", "version": s.version},
		}, nil)
		s.shaken()
	case r.Method == "ping":
		s.reply(r.ID, fields{}, nil)
	case r.Method == "tools/list":
		s.reply(r.ID, fields{"tools": s.tools}, nil)
		safe.Go(s.started)
	case r.Method == "tools/call":
		s.shaken()
		s.spawn(ctx, r.ID, params.Name, params.Arguments)
	default:
		s.reply(r.ID, nil, &failure{unknownMethod, "Method not found: " + r.Method})
	}
}

// spawn runs a tool beside the other requests. One that was cancelled gets no reply.
func (s *server) spawn(ctx context.Context, id json.RawMessage, name string, arguments json.RawMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running >= maxCalls {
		s.reply(id, nil, &failure{refused, fmt.Sprintf("%d calls are under way, which is the limit; wait for one or cancel it", maxCalls)})
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	s.calls[string(id)] = &cancel
	s.running++
	safe.Go(func() { // closing the host waits for its call
		defer cancel()
		s.started()
		result, err := s.call(ctx, name, arguments)
		s.mu.Lock()
		if s.running--; s.calls[string(id)] == &cancel {
			delete(s.calls, string(id))
		}
		s.mu.Unlock()
		if ctx.Err() == nil {
			s.reply(id, result, err)
		}
	})
}

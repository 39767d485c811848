// Package mcp serves the core's tools to an MCP client on standard streams, and
// sets clients up to start it. The output carries protocol lines and nothing
// else, and the handshake waits for no work on the project.
package mcp

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/core"
	"codeintel/core/config"
	"codeintel/internal/root"
	"codeintel/internal/safe"
)

const (
	// bootDelay is how long the first index build leaves the cores to a tool list that is slow to be asked for.
	bootDelay = 500 * time.Millisecond
	maxCalls  = 256

	methodCall, methodList = "tools/call", "tools/list"
)

// Backend runs the tools for one client.
type Backend interface {
	// Start begins the work that needs no call, such as the first index build.
	Start()
	// Call runs a tool. An error means that no answer came.
	Call(ctx context.Context, call core.ClientCall, progress func(string)) (core.ClientReply, error)
	// Close ends all that the client owns.
	Close()
}

// Options describe a server.
type Options struct {
	Env root.Env
	// Tools names those to offer beside code_intel, or holds "all".
	Tools   []string
	Version string
	In      io.Reader
	// Out takes the protocol, and Logs lines of JSON.
	Out, Logs io.Writer
	// Backend must return at once. Its error stops start-up.
	Backend func(core.ClientSpec, *slog.Logger) (Backend, error)
}

type server struct {
	backend Backend
	tools   []core.Tool
	log     *slog.Logger
	roots   clientRoots
	running atomic.Int64 // calls under way
}

// Serve answers requests until the input or ctx ends, and then ends all that it started.
func Serve(ctx context.Context, options Options) error {
	boot, allowed, err := config.ServerRoots(options.Env)
	if err != nil {
		return err
	}
	tools, err := offered(options.Tools)
	if err != nil {
		return err
	}
	s := &server{tools: tools, log: newLog(options)}
	cwd, _ := os.Getwd() // without one, a relative root argument starts from the boot root
	client := core.ClientSpec{
		Root: boot.String(), Allowed: allowed, Cwd: cwd, Env: options.Env, Grants: grantsOf(tools),
	}
	s.backend, err = options.Backend(client, s.log)
	if err != nil {
		return err
	}
	defer s.backend.Close()
	s.log.Info("serving", "root", boot, "version", options.Version)
	return s.run(ctx, options)
}

func (s *server) run(ctx context.Context, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	protocol := sdk.NewServer(&sdk.Implementation{Name: "codeintel", Version: options.Version}, &sdk.ServerOptions{
		Instructions: instructions(s.tools),
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	for _, tool := range s.tools {
		protocol.AddTool(describe(tool), s.call)
	}
	protocol.AddReceivingMiddleware(s.bootAfterHandshake(), s.admit)

	transport := newLines(options.In, options.Out)
	session, err := protocol.Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	// Closing the session would wait for the calls under way. The end of its input aborts them.
	defer context.AfterFunc(ctx, func() { _ = transport.Close() })()
	_ = session.Wait() // it fails only if the client has gone
	return nil
}

// bootAfterHandshake starts the backend once the client has its tool list, or has had time to ask for it.
func (s *server) bootAfterHandshake() sdk.Middleware {
	start := sync.OnceFunc(s.backend.Start)
	startSoon := sync.OnceFunc(func() { time.AfterFunc(bootDelay, safe.Func(start)) })
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			result, err := next(ctx, method, request)
			if method == methodList {
				safe.Go(start)
			}
			startSoon()
			return result, err
		}
	}
}

// admit bounds the calls under way, and keeps a bug in one request from ending the others.
func (s *server) admit(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		if call, isCall := request.(*sdk.CallToolRequest); isCall {
			running := s.running.Add(1)
			defer s.running.Add(-1)
			if running > maxCalls {
				return nil, refusal(fmt.Sprintf(
					"%d calls are under way, which is the limit; wait for one or cancel it", maxCalls))
			}
			if habitsOf(call).lazyIntel && !offers(s.tools, call.Params.Name) {
				return nil, refusal("unknown tool: " + call.Params.Name)
			}
		}
		err = safe.Do(func() (err error) {
			result, err = next(ctx, method, request)
			return err
		})
		return result, err
	}
}

func refusal(message string) error {
	const serverError = -32000
	return &jsonrpc.Error{Code: serverError, Message: message}
}

func (s *server) call(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	if question := s.roots.question(request); question != nil {
		return question, nil
	}
	client := habitsOf(request)
	call := core.ClientCall{Tool: request.Params.Name, Arguments: request.Params.Arguments, MaxBytes: client.maxBytes}
	if len(call.Arguments) == 0 || string(call.Arguments) == "null" {
		call.Arguments = []byte("{}")
	}
	call.Repeatable = isReadOnly(s.tools, call.Tool)
	call.Roots, call.RootsUnsure = s.roots.current(ctx, request)
	progress := s.reportProgress(ctx, request)
	defer progress.end()
	reply, err := s.backend.Call(ctx, call, progress.step)
	if err != nil {
		failure := core.FailureOf(err)
		reply = core.ClientReply{Text: failure.Text(), Failed: true, Refusal: failure.Reason}
	}
	return client.result(call.Tool, reply)
}

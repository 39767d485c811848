package dap

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"regexp"
	"slices"
	"strconv"
	"sync"

	godap "github.com/google/go-dap"

	"codeintel/dap/wire"
	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// peer is a connection to an adapter: the launched program's, or a child's.
type peer struct {
	session *Session
	conn    *wire.Conn
	child   bool

	initialized chan struct{}
	announce    sync.Once
	abilities   abilities
	// configured is guarded by session.configuring.
	configured bool
	// The rest is guarded by session.mu.
	functionIDs []int                    // breakpoints on the adapter's entry and failure functions
	early       map[int]godap.Breakpoint // updates that overtook the reply that names their id
}

func (s *Session) connect(stream io.ReadWriteCloser, child bool) *peer {
	p := &peer{
		session: s, conn: wire.New(stream), child: child, initialized: make(chan struct{}), early: map[int]godap.Breakpoint{},
	}
	s.update(func() { s.peers = append(s.peers, p) })
	p.conn.Serve(p.handle)
	return p
}

// watch returns when the connection or the session ends.
func (p *peer) watch() {
	select {
	case <-p.conn.Done():
		p.session.lost(p)
	case <-p.session.ctx.Done():
		p.conn.Close()
	}
}

// call makes a request of a running adapter and explains its failure.
func (p *peer) call(ctx context.Context, command string, arguments, result any) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := p.conn.Call(ctx, command, arguments, result)
	title := p.session.spec.Adapter.Title
	var refusal wire.Refusal
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		return err
	case errors.As(err, &refusal):
		return model.Problemf(Refused, "%s refused %s: %s", title, command, p.session.output.show(string(refusal)))
	case errors.Is(err, context.DeadlineExceeded):
		return model.Problemf(model.Timeout, "%s did not answer %s in time; ask again, or stop the session", title, command)
	}
	return model.Problemf(WrongState, "the process ended during %s; read the session's status", command)
}

// handshake takes an adapter from connected to running. Some answer the launch at
// once and some only after configuration, so it waits for whichever comes first.
func (p *peer) handshake(ctx context.Context, request string, arguments any) error {
	var declared json.RawMessage
	err := p.conn.Call(ctx, "initialize", godap.InitializeRequestArguments{
		ClientID: "codeintel", ClientName: "codeintel", AdapterID: p.session.spec.Adapter.Type, PathFormat: "path",
		LinesStartAt1: true, ColumnsStartAt1: true, SupportsVariableType: true, SupportsVariablePaging: true,
		SupportsStartDebuggingRequest: true,
	}, &declared)
	if err != nil {
		return err
	}
	p.abilities.declare(declared)
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	wait, launched := p.conn.Start(ctx, request, arguments), make(chan struct{})
	safe.Go(func() {
		if err := wait(nil); err != nil {
			abandon(err)
		}
		close(launched)
	})
	select {
	case <-p.initialized:
		err = p.configure(ctx)
	case <-p.conn.Done():
		err = p.conn.Err()
	case <-ctx.Done():
	}
	if err != nil {
		// A failed launch fails configuration too, but has the better reason.
		grace, cancel := context.WithTimeout(ctx, farewell)
		<-grace.Done()
		cancel()
		abandon(err)
	}
	<-launched
	return context.Cause(ctx)
}

func (p *peer) configure(ctx context.Context) error {
	s := p.session
	s.configuring.Lock()
	s.mu.Lock()
	paths := slices.Sorted(maps.Keys(s.breakpoints))
	s.mu.Unlock()
	// Sent together, these cost one round trip.
	var waits []func()
	for _, path := range paths {
		waits = append(waits, p.sendBreakpoints(ctx, path))
	}
	waits = append(waits, p.sendExceptions(ctx), p.sendFailureFunctions(ctx))
	for _, wait := range waits {
		wait()
	}
	p.configured = true
	s.configuring.Unlock()
	if !p.can().SupportsConfigurationDoneRequest {
		return nil
	}
	return p.conn.Call(ctx, "configurationDone", nil, nil)
}

func (p *peer) sendExceptions(ctx context.Context) (wait func()) {
	spec := p.session.spec
	if len(p.can().ExceptionBreakpointFilters) == 0 {
		return func() {}
	}
	mode, filters := cmp.Or(spec.Exceptions, Uncaught), []string{}
	for _, filter := range p.can().ExceptionBreakpointFilters {
		wanted := slices.Contains(spec.Adapter.Exceptions[string(mode)], filter.Filter)
		if spec.Adapter.Exceptions == nil {
			wanted = mode == Raised || mode == Uncaught && (filter.Default || filter.Filter == string(Uncaught))
		}
		if wanted {
			filters = append(filters, filter.Filter)
		}
	}
	answer := p.conn.Start(ctx, "setExceptionBreakpoints", godap.SetExceptionBreakpointsArguments{Filters: filters})
	return func() {
		if err := answer(nil); err != nil && ctx.Err() == nil && !errors.Is(err, wire.ErrClosed) {
			p.session.print("console", fmt.Sprintf("codeintel: exceptions will not stop the program: %v\n", err))
		}
	}
}

func (p *peer) sendFailureFunctions(ctx context.Context) (wait func()) {
	spec := p.session.spec
	var functions []godap.FunctionBreakpoint
	if spec.Exceptions != NoExceptions {
		for _, name := range spec.Adapter.FailureFunctions {
			functions = append(functions, godap.FunctionBreakpoint{Name: name})
		}
	}
	if entry := spec.Adapter.Quirks.EntryFunction; entry != "" && spec.StopOnEntry {
		functions = append(functions, godap.FunctionBreakpoint{Name: entry})
	}
	if len(functions) == 0 {
		return func() {}
	}
	answer := p.conn.Start(ctx, "setFunctionBreakpoints", godap.SetFunctionBreakpointsArguments{Breakpoints: functions})
	return func() {
		var body godap.SetFunctionBreakpointsResponseBody
		_ = answer(&body) // a program need not have these functions
		p.session.update(func() {
			for _, bound := range body.Breakpoints {
				p.functionIDs = append(p.functionIDs, bound.Id)
			}
		})
	}
}

// handle runs on the connection's reader, so it sees events in order.
func (p *peer) handle(message wire.Message) {
	if message.Type == "request" {
		safe.Go(func() { p.answer(message) })
		return
	}
	s := p.session
	switch message.Event {
	case "initialized":
		p.announce.Do(func() { close(p.initialized) })
	case "capabilities":
		p.abilities.amend(bodyOf[struct{ Capabilities json.RawMessage }](message).Capabilities)
	case "output":
		p.printed(bodyOf[godap.OutputEventBody](message))
	case "stopped":
		s.stopped(p, bodyOf[godap.StoppedEventBody](message))
	case "continued":
		body := bodyOf[resumed](message)
		s.update(func() {
			s.dropStops(func(t thread) bool { return t.peer == p && (body.all() || t.id == body.ThreadID) })
		})
	case "breakpoint":
		if body := bodyOf[godap.BreakpointEventBody](message); body.Reason != "removed" {
			s.update(func() { p.rebind(body.Breakpoint) })
		}
	case "exited":
		if !p.child {
			s.update(func() { s.exitCode = new(bodyOf[godap.ExitedEventBody](message).ExitCode) })
		}
	case "terminated":
		if p.child {
			s.forget(p)
		} else {
			s.end(Terminated, "")
		}
	}
}

func bodyOf[T any](message wire.Message) (body T) {
	_ = json.Unmarshal(message.Body, &body) // keeps the fields that do fit
	return body
}

func (p *peer) printed(body godap.OutputEventBody) {
	s := p.session
	if body.Category == "telemetry" {
		return
	}
	if pattern := s.spec.Adapter.Quirks.ExitLog; pattern != "" && body.Category == "console" {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(body.Output); match != nil {
			code, _ := strconv.Atoi(match[1])
			s.update(func() { s.exitCode = &code })
			return
		}
	}
	s.print(body.Category, s.countLog(body.Output))
}

// answer serves an adapter's own requests.
func (p *peer) answer(request wire.Message) {
	var err error
	switch request.Command {
	case "startDebugging":
		err = p.session.attachChild(request.Arguments)
	case "runInTerminal":
		err = errors.New("codeintel has no terminal to run a program in; set the adapter to use its own console")
	default:
		err = fmt.Errorf("codeintel does not support the request %s", request.Command)
	}
	if err != nil && p.session.ctx.Err() == nil {
		p.session.print("console", fmt.Sprintf("%s refused: %v\n", request.Command, err))
	}
	p.conn.Reply(request, nil, err)
}

// attachChild opens a second connection to the adapter, for a process that the program started.
func (s *Session) attachChild(arguments json.RawMessage) error {
	var child struct {
		Request       string
		Configuration json.RawMessage
	}
	var configuration struct {
		Connect struct {
			Host string
			Port int
		}
	}
	if err := errors.Join(
		json.Unmarshal(arguments, &child),
		json.Unmarshal(child.Configuration, &configuration),
	); err != nil {
		return err
	}
	network, address := "unix", s.socket()
	if to := configuration.Connect; to.Port != 0 {
		if to.Host != "localhost" && !net.ParseIP(to.Host).IsLoopback() {
			return fmt.Errorf("the child's adapter is on %q, and only this machine is debugged", to.Host)
		}
		network, address = "tcp", net.JoinHostPort(to.Host, strconv.Itoa(to.Port))
	}
	stream, err := new(net.Dialer).DialContext(s.ctx, network, address)
	if err != nil {
		return fmt.Errorf("the adapter takes no second connection, so this child is not debugged: %w", err)
	}
	p := s.connect(stream, true)
	safe.Go(func() {
		ctx, cancel := context.WithTimeout(s.ctx, launchTimeout)
		defer cancel()
		if err := p.handshake(ctx, child.Request, child.Configuration); err != nil {
			s.forget(p) // usually it has ended already
			return
		}
		p.watch()
	})
	return nil
}

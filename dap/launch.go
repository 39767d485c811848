package dap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"codeintel/dap/node"
	"codeintel/dap/python"
	"codeintel/dap/wire"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/safe"
)

const (
	launchTimeout = 30 * time.Second
	buildTimeout  = 5 * time.Minute
	// failureOutput is how much output fits in the reason for a failed launch.
	failureOutput = 300
)

// Launch starts a program with its breakpoints in place. After an error nothing is
// left running; otherwise the caller must Close the session.
func Launch(ctx context.Context, spec Spec) (*Session, error) {
	// Not the state folder: a socket's path must be short, and on a local file system.
	scratch, err := os.MkdirTemp("", "codeintel-debug-")
	if err != nil {
		return nil, model.Problemf(LaunchFailed, "no temporary folder can be made (%v); set TMPDIR to a writable one", err)
	}
	s := &Session{
		spec: spec, scratch: scratch, state: Starting, output: output{secrets: spec.Secrets, mask: spec.Mask},
		gone:        make(chan struct{}),
		breakpoints: map[string][]*breakpoint{}, lastSeen: map[string]map[string]string{},
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	if noise := spec.Adapter.Quirks.Noise; noise != "" {
		s.noise = regexp.MustCompile(noise)
	}
	if before := spec.After; before != nil {
		before.mu.Lock()
		s.generation, s.lastHandle, s.spec.After = before.generation, before.lastHandle, nil
		before.mu.Unlock()
	}
	for path, wanted := range spec.Breakpoints {
		s.replaceBreakpoints(path, wanted)
	}
	limit := launchTimeout
	if spec.Adapter.Quirks.Builds {
		limit = buildTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := s.launch(ctx); err != nil {
		return nil, s.abort(err, limit)
	}
	return s, nil
}

func (s *Session) launch(ctx context.Context) error {
	arguments, err := s.launchArguments()
	if err != nil {
		return err
	}
	stream, err := s.startAdapter(ctx)
	if err != nil {
		return err
	}
	p := s.connect(stream, false)
	err = p.handshake(ctx, "launch", arguments)
	var ranAlready bool
	s.update(func() {
		ranAlready = s.over && s.exitCode != nil
		if err == nil && s.state == Starting {
			s.state = Running
		}
	})
	if err != nil && !ranAlready {
		return err
	}
	safe.Go(p.watch)
	return nil
}

// abort ends a session that could not start, and gives the real reason.
func (s *Session) abort(cause error, limit time.Duration) error {
	reason := cause.Error()
	switch {
	case errors.Is(cause, context.DeadlineExceeded):
		reason = fmt.Sprintf("%s did not get it running within %s", s.spec.Adapter.Title, limit)
	case errors.Is(cause, wire.ErrClosed), errors.Is(cause, wire.ErrFraming):
		reason = s.obituary(cause)
	}
	s.Close("")
	if errors.Is(cause, context.Canceled) {
		return cause
	}
	// A compiler says the most in its first lines, and a crash in its last.
	printed, _ := s.output.last(OutputLimit)
	if !s.spec.Adapter.Quirks.Builds {
		printed, _ = s.output.last(failureOutput)
	}
	printed = strings.TrimSpace(printed)
	if printed != "" && !strings.Contains(reason, printed) {
		reason += "\n" + printed
	}
	return model.Problemf(LaunchFailed, "the program did not start: %s", s.output.show(reason))
}

func (s *Session) socket() string { return filepath.Join(s.scratch, "dap.sock") }

// expand fills the placeholders in every string of a value from the catalogue.
func (s *Session) expand(value any) any {
	switch value := value.(type) {
	case string:
		return strings.NewReplacer("{runtime}", s.spec.Runtime, "{scratch}", s.scratch, "{socket}", s.socket()).Replace(value)
	case []any:
		expanded := make([]any, len(value))
		for i, item := range value {
			expanded[i] = s.expand(item)
		}
		return expanded
	}
	return value
}

func (s *Session) launchArguments() (map[string]any, error) {
	spec, quirks := s.spec, s.spec.Adapter.Quirks
	arguments := map[string]any{
		cmp.Or(quirks.EntryArgument, "stopOnEntry"): spec.StopOnEntry && quirks.EntryFunction == "",
	}
	for name, value := range spec.Adapter.Launch {
		arguments[name] = s.expand(value)
	}
	if spec.Libraries {
		maps.Copy(arguments, spec.Adapter.LaunchLibraries)
	}
	arguments["request"], arguments["cwd"], arguments["args"] = "launch", spec.Dir, append([]string{}, spec.Args...)
	if spec.Module != "" {
		arguments["module"] = spec.Module
	} else {
		arguments["program"] = spec.Program
	}
	if options := slices.Concat(quirks.RuntimeDefaults, spec.RuntimeArgs); len(options) > 0 {
		arguments[quirks.RuntimeArgument] = options
	}

	variables := map[string]string{}
	if quirks.Env == "whole" {
		for _, entry := range spec.Env {
			name, value, _ := strings.Cut(entry, "=")
			variables[name] = value
		}
	}
	maps.Copy(variables, spec.Adapter.Env)
	maps.Copy(variables, spec.Variables)
	if quirks.PydevdPlugin {
		env, err := python.Install(s.scratch, spec.Adapter.Command[1], spec.Env, variables)
		if err != nil {
			return nil, err
		}
		// The adapter and its launcher take part in the race at exit too, and their log is shown as output.
		s.spec.Env = env.With("DEBUGPY_LOG_STDERR", spec.Adapter.Env["DEBUGPY_LOG_STDERR"])
	}
	arguments["env"] = variables
	if quirks.Env == "list" {
		list := []string{}
		for name, value := range variables {
			list = append(list, name+"="+value)
		}
		arguments["env"] = list
	}
	return arguments, nil
}

// startAdapter sets s.release and returns the stream on which the adapter speaks.
func (s *Session) startAdapter(ctx context.Context) (io.ReadWriteCloser, error) {
	if s.spec.Adapter.Quirks.Inspector {
		ours, theirs := net.Pipe()
		var serving safe.Group
		serving.Go(func() { node.Serve(theirs, s.scratch) })
		s.release = serving.Wait
		return ours, nil
	}
	argv := slices.Clone(s.spec.Adapter.Command)
	for i := range argv {
		argv[i] = s.expand(argv[i]).(string)
	}
	adapter, err := proc.Start(proc.Spec{
		Argv: argv, Dir: s.spec.Dir, Env: s.spec.Env, Scratch: s.scratch, Stderr: streamWriter{s, "adapter stderr"},
	})
	if err != nil {
		return nil, err
	}
	s.adapter, s.release = adapter, adapter.Stop
	if !slices.ContainsFunc(argv, func(arg string) bool { return strings.Contains(arg, s.socket()) }) {
		return pipes{adapter}, nil
	}
	_ = adapter.Stdin.Close() // the program may inherit it, and must not wait for input
	var copying safe.Group
	copying.Go(func() { _, _ = io.Copy(streamWriter{s, "adapter stdout"}, adapter.Stdout) })
	s.release = func() {
		select { // leave it time to go by itself, so that the last output is read
		case <-adapter.Done():
			copying.Wait()
		case <-time.After(farewell):
		}
		adapter.Stop()
	}
	return s.dial(ctx)
}

func (s *Session) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	for {
		if stream, err := net.Dial("unix", s.socket()); err == nil {
			return stream, nil
		}
		select {
		case <-s.adapter.Done():
			return nil, wire.ErrClosed
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// pipes is an adapter's standard streams.
type pipes struct{ *proc.Process }

func (p pipes) Read(b []byte) (int, error)  { return p.Stdout.Read(b) }
func (p pipes) Write(b []byte) (int, error) { return p.Stdin.Write(b) }
func (p pipes) Close() error                { return p.Stdin.Close() }

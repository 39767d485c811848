package workspace

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"codeintel/core/access"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/internal/watch"
	"codeintel/lang/rust/cargo"
	"codeintel/lsp"
	"codeintel/toolchain"
)

const withoutCompiler = "only rust-analyzer's own checks ran, which miss borrow errors, some unknown names and all that macros generate; "

// rustEnvironment keeps build scripts, procedural macros and the project's choice
// of toolchain out until the project is trusted. Then the compiler checks too.
func (w *Workspace) rustEnvironment(ctx context.Context, server catalog.Server, dir string) (*environment, error) {
	if server.Needs == nil { // the user's own command
		return &environment{}, nil
	}
	rust, err := toolchain.FindRust(ctx, w.Root, w.caller.Env)
	if err != nil {
		return nil, err
	}
	trusted := w.Context.Granted(access.Project)
	options := map[string]any{
		"cargo":        map[string]any{"buildScripts": map[string]any{"enable": trusted}, "sysrootSrc": rust.Library},
		"procMacro":    map[string]any{"enable": trusted},
		"cachePriming": map[string]any{"enable": false},
		"checkOnSave":  false,
		"diagnostics":  map[string]any{"disabled": []string{"unresolved-proc-macro", "proc-macro-disabled"}},
	}
	env := &environment{ID: dir, Initialization: options, Settings: map[string]any{"rust-analyzer": options}}
	if !trusted {
		if w.Context.MayInstall() {
			// If this fails the server says so, and each answer names the gap.
			_ = toolchain.New(w.Context.Host.Dirs, w.Root.SafeEnv(w.caller.Env)).FetchRustCrates(ctx, w.Root)
		}
		env.Why = []string{"toolchain " + rust.Sysroot + ": the user's default; build scripts and procedural macros wait for trust"}
		env.Env = []string{"RUSTUP_TOOLCHAIN=" + rust.Sysroot}
		env.Refine = func(_ lsp.Document, verdict lsp.Verdict) ([]model.Diagnostic, []string) {
			return verdict.Diagnostics, []string{withoutCompiler + "`codeintel trust` adds `cargo check`"}
		}
		return env, nil
	}
	program, err := toolchain.FindProgram(ctx, server.Needs[0], w.Root, w.caller.Env)
	if err != nil {
		return nil, err
	}
	cache, err := w.cacheDir(server.Name, dir)
	if err != nil {
		return nil, err
	}
	env.Why = []string{"the project is trusted, so its toolchain, build scripts and macros run, and `cargo check` confirms each verdict"}
	check := &cargoCheck{watcher: w.Watcher, request: cargo.Request{
		Cargo: program.Path, Dir: dir, Env: w.Root.SafeEnv(w.caller.Env).With("CARGO_TARGET_DIR", filepath.Join(cache, "target")),
	}}
	env.Confirm = check.confirm
	return env, nil
}

// cargoCheck runs the compiler once for each state of the project.
type cargoCheck struct {
	watcher *watch.Watcher
	request cargo.Request

	mu     sync.Mutex // held during a run, since cargo would make a second wait anyway
	seq    watch.Seq
	result *cargo.Result
}

func (c *cargoCheck) run(ctx context.Context) (*cargo.Result, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, seq, _ := c.watcher.Since(math.MaxInt64)
	if c.result != nil && c.seq == seq {
		return c.result, nil
	}
	result, err := cargo.Check(ctx, c.request)
	c.seq, c.result = seq, result
	return result, err
}

// confirm puts the compiler's word in place of the server's where the compiler got
// through, and beside it where an error may have stopped it early.
func (c *cargoCheck) confirm(ctx context.Context, checked *Checked) {
	result, err := c.run(ctx)
	if err != nil {
		checked.Notes = append(checked.Notes, withoutCompiler+err.Error())
		return
	}
	if now, err := text.Read(checked.Path); err != nil || !now.Equal(checked.Text) {
		return // the report is dropped as stale
	}
	compiled := result.In(checked.Path, checked.Text)
	errors, _ := model.Count(compiled)
	checked.Diagnostics = append(slices.DeleteFunc(checked.Diagnostics, func(own model.Diagnostic) bool {
		return result.FirstError == "" && own.Severity == model.Error ||
			slices.ContainsFunc(compiled, func(d model.Diagnostic) bool { return d.Line == own.Line && d.Severity == own.Severity })
	}), compiled...)
	if result.FirstError != "" && errors == 0 {
		checked.Notes = append(checked.Notes, "the compiler may not have got through this file, because of "+result.FirstError)
	}
}

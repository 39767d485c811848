package rust

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/lang"
	"codeintel/lang/rust/cargo"
	"codeintel/toolchain"
)

const withoutCompiler = "only rust-analyzer's own checks ran, " +
	"which miss borrow errors, some unknown names and all that macros generate; "

// Environment keeps build scripts, procedural macros and the project's choice
// of toolchain out until the project is trusted. Then the compiler checks too.
func (Language) Environment(ctx context.Context, p lang.Project) (*lang.Environment, error) {
	if p.Server.Needs == nil { // the user's own command
		return &lang.Environment{}, nil
	}
	rust, err := findInstallation(ctx, p.View.Root, p.Env)
	if err != nil {
		return nil, err
	}
	options := map[string]any{
		"cargo":        map[string]any{"buildScripts": map[string]any{"enable": p.Trusted}, "sysrootSrc": rust.library},
		"procMacro":    map[string]any{"enable": p.Trusted},
		"cachePriming": map[string]any{"enable": false},
		"checkOnSave":  false,
		"diagnostics":  map[string]any{"disabled": []string{"unresolved-proc-macro", "proc-macro-disabled"}},
	}
	env := &lang.Environment{ID: p.Dir, Initialization: options, Settings: map[string]any{"rust-analyzer": options}}
	if !p.Trusted {
		if p.MayInstall {
			offline := toolchain.New(p.Dirs, p.Env).Offline() // as the caller has it
			rust.fetchCratesOnce(ctx, offline)
		}
		env.Why = []string{
			"toolchain " + rust.sysroot + ": the user's default; build scripts and procedural macros wait for trust",
		}
		env.Env = []string{"RUSTUP_TOOLCHAIN=" + rust.sysroot}
		env.Review = func(found lang.Findings) lang.Review {
			const note = withoutCompiler + "`codeintel trust` adds `cargo check`"
			return lang.Review{Kept: found.Diagnostics, Notes: []string{note}}
		}
		return env, nil
	}
	program, err := toolchain.FindProgram(ctx, p.Server.Needs[0], p.View.Root, p.Env)
	if err != nil {
		return nil, err
	}
	cache, err := p.CacheDir()
	if err != nil {
		return nil, err
	}
	env.Why = []string{
		"the project is trusted, so its toolchain, build scripts and macros run, and `cargo check` confirms each verdict",
	}
	check := &cargoCheck{project: p.View.Project, request: cargo.Request{
		Cargo: program.Path, Dir: p.Dir,
		Env: p.View.Root.SafeEnv(p.Env).With("CARGO_TARGET_DIR", filepath.Join(cache, "target")),
	}}
	env.Confirm = check.confirm
	return env, nil
}

// cargoCheck runs the compiler once for each state of the project.
type cargoCheck struct {
	project *project.Project
	request cargo.Request

	mu     sync.Mutex // held during a run, since cargo would make a second wait anyway
	seq    project.Seq
	result *cargo.Result
}

func (c *cargoCheck) run(ctx context.Context) (*cargo.Result, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	seq := c.project.Seq()
	if c.result != nil && c.seq == seq {
		return c.result, nil
	}
	result, err := cargo.Check(ctx, c.request)
	c.seq, c.result = seq, result
	return result, err
}

// confirm puts the compiler's word in place of the server's where the compiler got
// through, and beside it where an error may have stopped it early.
func (c *cargoCheck) confirm(ctx context.Context, found lang.Findings) lang.Review {
	review := lang.Review{Kept: found.Diagnostics}
	result, err := c.run(ctx)
	if err != nil {
		review.Notes = []string{withoutCompiler + err.Error()}
		return review
	}
	if now, err := c.project.Latest(found.Path); err != nil || !now.Equal(found.Text) {
		return review // the report is dropped as stale
	}
	compiled := result.In(found.Path, found.Text)
	superseded := func(own model.Diagnostic) bool {
		repeats := func(d model.Diagnostic) bool { return d.Line == own.Line && d.Severity == own.Severity }
		return result.FirstError == "" && own.Severity == model.Error || slices.ContainsFunc(compiled, repeats)
	}
	review.Kept = append(slices.DeleteFunc(review.Kept, superseded), compiled...)
	if errors, _ := model.Count(compiled); result.FirstError != "" && errors == 0 {
		review.Notes = []string{"the compiler may not have got through this file, because of " + result.FirstError}
	}
	return review
}

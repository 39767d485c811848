// Package cargo gets the Rust compiler's own diagnostics. It runs the project's
// build scripts and macros, so callers must have the project's trust. It writes
// nothing into the project, not even a lock file.
package cargo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

const (
	deadline  = 15 * time.Minute
	maxOutput = 256 << 20
)

// Request names a workspace. Env should set CARGO_TARGET_DIR.
type Request struct {
	Cargo, Dir string
	Env        root.Env
}

// Result is what one `cargo check` said.
type Result struct {
	// FirstError describes one error, or is "" if every crate compiled.
	FirstError string
	byFile     map[string][]finding
}

type finding struct {
	span
	severity      model.Severity
	code, message string
}

type span struct {
	File      string `json:"file_name"`
	Start     int    `json:"byte_start"`
	End       int    `json:"byte_end"`
	Line      int    `json:"line_start"`
	Primary   bool   `json:"is_primary"`
	Label     string
	Expansion *struct{ Span *span }
}

type event struct {
	Reason  string
	Success bool
	Message struct {
		Message, Level string
		Code           struct{ Code string }
		Spans          []span
	}
}

// Check compiles every target of the workspace.
func Check(ctx context.Context, request Request) (*Result, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	argv := []string{
		request.Cargo, "check", "--workspace", "--all-targets", "--keep-going", "--locked", "--quiet",
		"--message-format=json",
	}
	output, err := proc.Output(ctx, proc.Spec{Argv: argv, Dir: request.Dir, Env: request.Env}, maxOutput)
	exit := new(proc.ExitError)
	if err != nil && !errors.As(err, &exit) {
		return nil, fmt.Errorf("`cargo check` did not finish: %w", err)
	}
	result := &Result{byFile: map[string][]finding{}}
	for line := range bytes.Lines(output) {
		var e event
		if json.Unmarshal(line, &e) == nil && e.Reason == "compiler-message" {
			result.add(request.Dir, e)
		}
	}
	switch {
	case err == nil || result.FirstError != "":
		return result, nil
	case strings.Contains(exit.Stderr, "--locked"):
		return nil, errors.New("`cargo check` needs an up-to-date Cargo.lock; run `cargo check` once yourself")
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(exit.Stderr), "\n")
	return nil, fmt.Errorf("`cargo check` failed: %s", reason)
}

func (r *Result) add(dir string, e event) {
	severity := model.Severity(e.Message.Level)
	i := slices.IndexFunc(e.Message.Spans, func(s span) bool { return s.Primary })
	if i < 0 || severity != model.Error && severity != model.Warning {
		return
	}
	found := finding{e.Message.Spans[i], severity, e.Message.Code.Code, e.Message.Message}
	if found.Label != "" {
		found.message += ": " + found.Label
	}
	// An error inside a dependency's macro belongs where the macro is used.
	for filepath.IsAbs(found.File) && found.Expansion != nil && found.Expansion.Span != nil {
		found.span = *found.Expansion.Span
	}
	found.Expansion = nil // so that repeats compare equal
	if severity == model.Error && r.FirstError == "" {
		r.FirstError = fmt.Sprintf("%s:%d: %s", found.File, found.Line, e.Message.Message)
	}
	path := found.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	// A file is compiled once for each target that has it.
	path, err := root.Canonical(path)
	if err == nil && !slices.Contains(r.byFile[path], found) {
		r.byFile[path] = append(r.byFile[path], found)
	}
}

// In returns the findings about a file, whose text must be the one that was compiled.
func (r *Result) In(path string, content *text.Text) []model.Diagnostic {
	var found []model.Diagnostic
	size := len(content.String())
	for _, f := range r.byFile[path] {
		found = append(found, model.Diagnostic{
			Location: content.Location(path, model.Offset(min(f.Start, size)), model.Offset(min(f.End, size))),
			Severity: f.severity, Code: f.code, Message: f.message, Source: "rustc",
		})
	}
	return found
}

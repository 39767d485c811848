package intel

import (
	"context"
	"fmt"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/index/graph"
	"codeintel/internal/model"
	"codeintel/internal/vcs"
)

// Affected is the tests that the changes since a revision can reach.
type Affected struct {
	Status string `json:"status"`
	Commit string `json:"commit"`
	// Changed lists the changed files that the graph followed, and Untraced those
	// it cannot, such as data and templates. Prose is in neither.
	Changed  []string                `json:"changed"`
	Untraced []string                `json:"untraced"`
	Tests    []analysis.AffectedTest `json:"tests"`
	Commands []graph.Command         `json:"commands"`
	// Widened says why tests are selected that the graph does not connect with a change.
	Widened []string `json:"widened,omitempty" cut:"300"`
	// Unrunnable lists the files with affected tests for which no runner is known.
	Unrunnable []string `json:"unrunnable,omitempty"`
	// Gaps name the changes and the tests that the commands leave out.
	Gaps model.Gaps `json:"gaps,omitempty"`
}

// Text is a shell script: comments, and the commands that run the tests. It fails if they may miss some.
func (a Affected) Text() string {
	list := func(paths []string) string { return printable(model.Some(paths, 10)) }
	whole, files := 0, map[string]bool{}
	for _, t := range a.Tests {
		if files[t.Path] = true; t.Name == "" {
			whole++
		}
	}
	summary := fmt.Sprintf(
		"# %s changed since %.10s, reaching %s",
		counted(len(a.Changed), "source file"),
		a.Commit,
		counted(len(a.Tests)-whole, "test"),
	)
	if whole > 0 {
		summary += " and " + counted(whole, "whole test file")
	}
	lines := []string{summary}
	if len(a.Untraced) > 0 {
		lines = append(lines, "# Also changed, with effects that the graph cannot trace: "+list(a.Untraced))
	}
	for _, why := range a.Widened {
		lines = append(lines, "# Widened: "+printable(why))
	}
	for _, note := range gapNotes(a.Gaps) {
		lines = append(lines, "# "+note)
	}
	for _, command := range a.Commands {
		lines = append(lines, command.String())
	}
	if len(a.Gaps) > 0 {
		lines = append(lines, "echo 'codeintel: the selection is incomplete; run all the tests' >&2; exit 2")
	}
	return strings.Join(lines, "\n")
}

// ImpactSince compares the working tree with a git revision.
func ImpactSince(ctx context.Context, w *session.Workspace, revision string) (Affected, error) {
	baseline, err := vcs.Since(ctx, w.Root, w.Root.String(), w.Caller.Env, revision)
	if err != nil {
		return Affected{}, err
	}
	found, err := w.Analysis.TestsSince(ctx, baseline)
	return Affected{
		Status: "ok", Commit: baseline.Commit, Changed: found.Traced, Untraced: found.Untraced,
		Tests: found.Tests, Commands: w.Analysis.ForShell(ctx, found.Commands),
		Widened: found.Widened, Unrunnable: found.Unrunnable, Gaps: found.Gaps,
	}, err
}

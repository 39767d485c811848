package intel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/index/search"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/internal/vcs"
)

// Affected is the tests that the changes since a revision can reach.
type Affected struct {
	Status string `json:"status"`
	Commit string `json:"commit"`
	// Changed lists the changed files that the graph followed, and Untraced those
	// it cannot, such as data and templates. Prose is in neither.
	Changed  []string        `json:"changed"`
	Untraced []string        `json:"untraced"`
	Tests    []AffectedTest  `json:"tests"`
	Commands []graph.Command `json:"commands"`
	// Unrunnable lists the files with affected tests for which no runner is known.
	Unrunnable []string `json:"unrunnable,omitempty"`
	// Gaps name the files that were not compared, and those that may use a change where the graph cannot see.
	Gaps model.Gaps `json:"gaps,omitempty"`
}

// AffectedTest is one test, or all those of a file if it has no name.
type AffectedTest struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Name      string `json:"name,omitempty" cut:"200"`
	Confirmed bool   `json:"confirmed"`
}

// Text is a shell script: comments, and the commands that run the tests.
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
	if len(a.Unrunnable) > 0 {
		lines = append(lines, "# Affected, but no test runner is known for: "+list(a.Unrunnable))
	}
	for _, note := range gapNotes(a.Gaps) {
		lines = append(lines, "# "+note)
	}
	if len(a.Changed) > 0 {
		lines = append(lines, "# Tests that get there only through a framework, reflection or a subprocess are not seen.")
	}
	for _, command := range a.Commands {
		lines = append(lines, command.String())
	}
	return strings.Join(lines, "\n")
}

// ImpactSince compares the working tree with a git revision.
func ImpactSince(ctx context.Context, w *session.Workspace, revision string) (Affected, error) {
	result := Affected{Status: "ok", Changed: []string{}, Untraced: []string{}, Tests: []AffectedTest{}}
	baseline, err := vcs.Since(ctx, w.Root, w.Root.String(), w.Caller.Env, revision)
	if err != nil {
		return result, err
	}
	v := &view{Workspace: w}
	if v.Snapshot, err = w.Analysis.Snapshot(ctx, index.Strict); err != nil {
		return result, err
	}
	changes, err := w.Analysis.ChangesSince(ctx, baseline, w.Root.String(), w.View.Counts)
	if err != nil {
		return result, err
	}
	result.Commit, result.Gaps = baseline.Commit, changes.Gaps
	var alterations []graph.Alteration
	var traced, names []string
	for _, change := range changes.Items {
		path := w.Root.Rel(change.Path)
		digest, indexed := v.Snapshot.Sources()[path]
		switch {
		case indexed && (change.After == nil || digest != change.After.Digest()) && !v.indexedAsIs(path):
			return result, project.Changed(path)
		case indexed || change.After == nil && syntax.LanguageOf(path) != "":
			alteration := v.alteration(ctx, change)
			alterations = append(alterations, alteration)
			result.Changed = append(result.Changed, path)
			traced = append(traced, change.Path)
			names = append(append(names, alteration.Names...), project.ModuleName(change.Path))
		case search.RoleOf(path) != search.Prose || strings.HasSuffix(path, ".txt"):
			result.Untraced = append(result.Untraced, path)
		}
	}
	var failure error
	err = w.Analysis.ReadGraph(ctx, v.Snapshot, func(g *graph.View) {
		var tests []graph.Reached
		tests, failure = g.Affected(ctx, alterations)
		result.add(v, g, tests)
	})
	if err = cmp.Or(err, failure, ctx.Err()); err != nil || len(traced) == 0 {
		return result, err
	}
	untraced, err := w.Analysis.Untraced(ctx, v.Snapshot, traced, distinct(names))
	result.Gaps.Add(untraced...)
	return result, err
}

// indexedAsIs tells a file that the index holds but that is no UTF-8 text from one that has changed since.
func (v *view) indexedAsIs(path string) bool {
	_, current := v.Snapshot.Read(path)
	return current
}

// alteration is a change as the graph takes it. One with a side that cannot be parsed is opaque.
func (v *view) alteration(ctx context.Context, change analysis.Change) graph.Alteration {
	before := v.Analysis.Revision(ctx, change.Path, change.Before)
	after := v.Analysis.Revision(ctx, change.Path, change.After)
	path := v.Root.Rel(change.Path)
	parsed := func(r facts.Revision) bool { return r.Facts != nil && !r.Facts.Broken }
	// The graph's definitions are numbered as in the indexed text.
	asIndexed := parsed(after) && change.After.Digest() == v.Snapshot.Sources()[path]
	opaque := !asIndexed || change.Blind || change.Before != nil && !parsed(before)
	return graph.Alteration{Path: path, Before: before.Facts, Change: facts.Compare(before, after), Opaque: opaque}
}

func (a *Affected) add(v *view, g *graph.View, tests []graph.Reached) {
	slices.SortFunc(tests, func(a, b graph.Reached) int { return a.From.Compare(b.From) })
	whole := ""
	for _, r := range tests {
		test := AffectedTest{Path: r.From.Path(), Line: int(r.From.Def().NameLine), Confirmed: r.Certain}
		switch {
		case r.From.IsFile():
			whole = test.Path
		case test.Path == whole:
			continue
		default:
			test.Name = r.From.NamePath()
		}
		a.Tests = append(a.Tests, test)
	}
	commands, rest := v.commands(g, tests)
	a.Commands = append([]graph.Command{}, commands...)
	for _, n := range rest {
		a.Unrunnable = append(a.Unrunnable, n.Path())
	}
	a.Unrunnable = slices.Compact(a.Unrunnable)
}

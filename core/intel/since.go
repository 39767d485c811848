package intel

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/session"
	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/index/search"
	"codeintel/internal/facts"
	"codeintel/internal/model"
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
	summary := fmt.Sprintf("# %s changed since %.10s, reaching %s", counted(len(a.Changed), "source file"), a.Commit, counted(len(a.Tests)-whole, "test"))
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
	repo, err := vcs.Open(w.Root, w.Root.String(), w.Caller.Env)
	if err != nil {
		return result, err
	}
	if result.Commit, err = repo.Commit(ctx, revision); err != nil {
		return result, err
	}
	tree, err := repo.Tree(ctx, result.Commit)
	if err != nil {
		return result, err
	}
	changes, err := repo.Changed(ctx, tree, func(path string) bool { return !filepath.IsAbs(w.Root.Rel(path)) })
	if err != nil {
		return result, err
	}
	v := &view{Workspace: w}
	if v.Snapshot, err = w.Analysis.Snapshot(ctx, index.Strict); err != nil {
		return result, err
	}
	var alterations []graph.Alteration
	for _, change := range changes {
		path := w.Root.Rel(change.Path)
		_, indexed := v.Snapshot.Sources()[path]
		switch {
		case indexed || change.Kind == model.Deleted && syntax.LanguageOf(path) != "":
			alteration, err := v.alteration(ctx, repo, tree[change.Path], path)
			if err != nil {
				return result, err
			}
			alterations, result.Changed = append(alterations, alteration), append(result.Changed, path)
		case search.RoleOf(path) != search.Prose || strings.HasSuffix(path, ".txt"):
			result.Untraced = append(result.Untraced, path)
		}
	}
	var failure error
	err = v.Analysis.ReadGraph(ctx, v.Snapshot, func(g *graph.View) {
		var tests []graph.Reached
		tests, failure = g.Affected(ctx, alterations)
		result.add(v, g, tests)
	})
	return result, cmp.Or(err, failure)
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

// alteration compares a file with the blob it had, if any.
func (v *view) alteration(ctx context.Context, repo *vcs.Repo, blob, path string) (graph.Alteration, error) {
	var before, after facts.Revision
	if blob != "" {
		// An earlier text that cannot be read or parsed leaves the change opaque.
		if old, err := repo.Blob(ctx, blob, path); err == nil {
			before.Content = []byte(old.String())
			before.Facts, _ = v.Analysis.Parsers.Parse(ctx, path, before.Content)
		}
	}
	if _, exists := v.Snapshot.Sources()[path]; exists {
		stored, err := v.Snapshot.Facts(ctx, []string{path})
		if err != nil {
			return graph.Alteration{}, err
		}
		content, current := v.Snapshot.Read(path)
		if !current {
			return graph.Alteration{}, model.Problemf(model.Stale, "%s changed while it was compared; ask again", path)
		}
		after = facts.Revision{Content: content, Facts: stored[0]}
	}
	opaque := after.Facts == nil || after.Facts.Broken || blob != "" && (before.Facts == nil || before.Facts.Broken)
	return graph.Alteration{Path: path, Before: before.Facts, Change: facts.Compare(before, after), Opaque: opaque}, ctx.Err()
}

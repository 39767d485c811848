package vcs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// base resolves what follows --since to the commit to compare with:
//
//	a tag, a commit id, HEAD~2, main^0   that commit
//	a branch, @{upstream}, FETCH_HEAD    its merge base with HEAD
//	A...HEAD, A..HEAD, A..., A..         the merge base of A and HEAD
//	HEAD, before the first commit        the empty tree
func (r *repository) base(ctx context.Context, revision string) (string, error) {
	if revision == "HEAD" || revision == "@" {
		head, err := r.head(ctx)
		return cmp.Or(head, r.emptyTree()), err
	}
	start, end, isRange := strings.Cut(revision, "..")
	if isRange {
		return r.baseOfRange(ctx, cmp.Or(start, "HEAD"), cmp.Or(strings.TrimPrefix(end, "."), "HEAD"))
	}
	commit, err := r.commit(ctx, revision)
	if err != nil {
		return "", err
	}
	name, err := r.line(ctx, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision)
	if err != nil {
		return "", err
	}
	isBranch := strings.HasPrefix(name, "refs/heads/") || strings.HasPrefix(name, "refs/remotes/")
	if isBranch || revision == "FETCH_HEAD" {
		return r.mergeBase(ctx, revision, commit)
	}
	return commit, nil
}

func (r *repository) baseOfRange(ctx context.Context, start, end string) (string, error) {
	first, err := r.commit(ctx, start)
	if err != nil {
		return "", err
	}
	last, err := r.commit(ctx, end)
	if err != nil {
		return "", err
	}
	head, err := r.head(ctx)
	if err != nil {
		return "", err
	}
	if last != head {
		return "", model.Problemf(model.InvalidArgument,
			"the range ends at %s, but only the working tree can be compared; check that out, or name just %s",
			end, start)
	}
	return r.mergeBase(ctx, start, first)
}

// head is the commit that is checked out, or "" before the first one.
func (r *repository) head(ctx context.Context) (string, error) {
	id, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	words, refused := refusal(err)
	switch {
	case !refused:
		return id, err
	case words != "":
		return "", model.Problemf(model.NotFound, "git cannot read %s (%s); see what `git status` says", r.Dir, words)
	}
	// An unborn branch still has a name. A broken one does not.
	if _, err := r.run(ctx, "symbolic-ref", "--quiet", "HEAD"); err != nil {
		broken := model.Problemf(model.NotFound, "HEAD of %s is broken; see what `git status` says", r.Dir)
		return "", cmp.Or(ctx.Err(), broken)
	}
	return "", nil
}

func (r *repository) commit(ctx context.Context, revision string) (string, error) {
	id, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	words, refused := refusal(err)
	if !refused && !strings.HasPrefix(id, "^") { // git passes ^main through
		return id, err
	}
	if words != "" {
		words = " (" + words + ")"
	}
	next := "name one, such as HEAD or origin/main"
	if r.isShallow() {
		next = "this clone is shallow, so " + fetchHistory + ", or " + next
	}
	return "", model.Problemf(model.NotFound, "%q is not a commit of %s%s; %s", revision, r.Dir, words, next)
}

const fetchHistory = "fetch its history with `git fetch --unshallow` (in GitHub Actions, fetch-depth: 0)"

// mergeBase is the latest commit that the working tree shares with another, which errors call name.
func (r *repository) mergeBase(ctx context.Context, name, commit string) (string, error) {
	// During a merge, the working tree holds what is being merged too.
	merging, _ := text.ReadBytes(filepath.Join(r.GitDir, "MERGE_HEAD"), 8<<10)
	args := append([]string{"merge-base", "--end-of-options", commit, "HEAD"}, strings.Fields(string(merging))...)
	base, err := r.line(ctx, args...)
	if _, refused := refusal(err); !refused {
		return base, err
	}
	head, err := r.head(ctx)
	if err != nil {
		return "", err
	}
	cause, next := "their histories are unrelated", ""
	switch {
	case head == "":
		cause = "HEAD has no commit yet"
	case r.isShallow():
		cause, next = "this clone is shallow", fetchHistory+", or "
	}
	return "", model.Problemf(model.NotFound,
		"%s and HEAD have no merge base, as %s; %sname %s^0 to compare with that very commit", name, cause, next, name)
}

func (r *repository) isShallow() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil
}

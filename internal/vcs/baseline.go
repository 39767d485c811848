package vcs

import (
	"context"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// Baseline is the state of a project at an earlier commit.
type Baseline struct {
	Commit string
	repo   *Repo
	blobs  map[string]string
}

// Since finds the baseline for `--since revision`, for the checkout that holds path.
// For a branch that is the merge base with HEAD.
func Since(ctx context.Context, r root.Root, path string, env root.Env, revision string) (*Baseline, error) {
	repo, err := Open(r, r.Checkout(path), env)
	if err != nil {
		return nil, err
	}
	commit, err := repo.Commit(ctx, revision)
	if err != nil {
		return nil, err
	}
	name, _ := repo.run(ctx, 4096, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision)
	if strings.HasPrefix(string(name), "refs/heads/") || strings.HasPrefix(string(name), "refs/remotes/") {
		base, err := repo.run(ctx, 1024, "merge-base", commit, "HEAD")
		if err != nil {
			return nil, err
		}
		commit = strings.TrimSpace(string(base))
	}
	blobs, err := repo.Tree(ctx, commit)
	return &Baseline{Commit: commit, repo: repo, blobs: blobs}, err
}

// Changes lists the files that keep accepts and that differ from the baseline now.
func (b *Baseline) Changes(ctx context.Context, keep func(path string) bool) (model.Found[model.Change], error) {
	changes, err := b.repo.Changed(ctx, b.blobs, keep)
	return model.Found[model.Change]{Items: changes}, err
}

// Has reports whether the baseline has a file.
func (b *Baseline) Has(path string) bool { return b.blobs[path] != "" }

// Holds reports whether the baseline has exactly this content, line endings aside.
func (b *Baseline) Holds(path string, content *text.Text) bool {
	return content != nil && Matches([]byte(content.String()), b.blobs[path])
}

// Text is a file's earlier text, or nil if the baseline has no such file.
func (b *Baseline) Text(ctx context.Context, path string) (*text.Text, error) {
	if !b.Has(path) {
		return nil, nil
	}
	return b.repo.Blob(ctx, b.blobs[path], path)
}

package vcs

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/internal/vcs/gitdir"
)

// Repo is one checkout.
type Repo struct {
	Dir     string
	program string
	env     root.Env
}

// Open finds the checkout that holds path. It may lie above the root.
func Open(r root.Root, path string, env root.Env) (*Repo, error) {
	dir, found := gitdir.Top(path)
	if !found {
		return nil, model.Problemf(model.NotFound, "%s is not in a git checkout; run this inside one", path)
	}
	program, found := r.LookPath("git", env)
	if !found {
		return nil, model.Problemf(model.RuntimeMissing, "git is not on PATH; install it")
	}
	// Built afresh, since a calling hook's GIT_DIR or GIT_INDEX_FILE would point elsewhere.
	return &Repo{Dir: dir, program: program, env: root.Env{
		"PATH=" + r.SafeEnv(env).Get("PATH"), "HOME=" + env.Get("HOME"), "LC_ALL=C",
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0",
	}}, nil
}

func (r *Repo) run(ctx context.Context, limit int64, args ...string) ([]byte, error) {
	argv := append([]string{
		r.program, "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "safe.directory=" + r.Dir,
	}, args...)
	return proc.Output(ctx, proc.Spec{Argv: argv, Dir: r.Dir, Env: r.env}, limit)
}

// Commit resolves a revision to its commit id.
func (r *Repo) Commit(ctx context.Context, revision string) (string, error) {
	out, err := r.run(ctx, 1024, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if exit := new(proc.ExitError); errors.As(err, &exit) {
		return "", model.Problemf(model.NotFound, "%q is not a commit of %s; name one, such as HEAD or origin/main", revision, r.Dir)
	}
	return strings.TrimSpace(string(out)), err
}

// Tree maps the absolute path of each regular file in a commit to its blob id.
func (r *Repo) Tree(ctx context.Context, commit string) (map[string]string, error) {
	out, err := r.run(ctx, outputLimit, "ls-tree", "-r", "-z", "--full-tree", commit)
	blobs := map[string]string{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		header, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(header); len(fields) == 3 && strings.HasPrefix(fields[0], "100") {
			blobs[filepath.Join(r.Dir, name)] = fields[2]
		}
	}
	return blobs, err
}

// Blob reads a source file's earlier text; path only names it in errors.
func (r *Repo) Blob(ctx context.Context, id, path string) (*text.Text, error) {
	out, err := r.run(ctx, text.MaxFileBytes, "cat-file", "blob", id)
	if err != nil {
		return nil, err
	}
	return text.Decode(path, out)
}

// Changed lists the files that keep accepts and that differ from a commit's Tree,
// untracked ones included and ignored ones not.
func (r *Repo) Changed(ctx context.Context, tree map[string]string, keep func(path string) bool) ([]model.Change, error) {
	out, err := r.run(ctx, outputLimit, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	paths := map[string]bool{}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
		paths[filepath.Join(r.Dir, name)] = true
	}
	for path := range tree {
		paths[path] = true
	}
	var changes []model.Change
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if !keep(path) {
			continue
		}
		info, err := os.Lstat(path)
		id, committed := tree[path]
		switch present := err == nil && info.Mode().IsRegular(); {
		case err != nil && !errors.Is(err, fs.ErrNotExist) && committed:
			changes = append(changes, model.Change{Path: path, Kind: model.Changed})
		case present && !committed:
			changes = append(changes, model.Change{Path: path, Kind: model.Created})
		case !present && committed:
			changes = append(changes, model.Change{Path: path, Kind: model.Deleted})
		case present && !holds(path, id):
			changes = append(changes, model.Change{Path: path, Kind: model.Changed})
		}
	}
	return changes, nil
}

func holds(path, id string) bool {
	content, err := text.ReadBytes(path, outputLimit)
	return err == nil && Matches(content, id)
}

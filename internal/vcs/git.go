// Package vcs reads history. It runs only git commands that neither compare the work tree nor
// convert content, so no hook, filter, monitor or driver of the project's runs. It never
// writes to a repository, and never fetches: what git lacks is an error or a gap.
package vcs

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/vcs/gitdir"
)

const outputLimit = 256 << 20

// git is the program, with the environment that it runs in.
type git struct {
	program string
	env     root.Env
}

func findGit(r root.Root, env root.Env) (git, error) {
	program, found := r.LookPath("git", env)
	if !found {
		return git{}, model.Problemf(model.RuntimeMissing, "git is not on PATH; install it")
	}
	// Built afresh, since a calling hook's GIT_DIR or GIT_INDEX_FILE would point elsewhere.
	own := root.Env{
		"PATH=" + r.SafeEnv(env).Get("PATH"), "LC_ALL=C", "GIT_FLUSH=1", "GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0",
	}
	for _, name := range gitdir.SettingsVariables {
		if value := env.Get(name); value != "" {
			own = own.With(name, value)
		}
	}
	return git{program: program, env: own}, nil
}

// repository runs git on one checkout, or on the stored repository of a submodule that is gone.
type repository struct {
	*gitdir.Checkout
	git        git
	workTree   string // Dir, unless the checkout is gone
	config     func() gitdir.Config
	objects    batch
	attributes batch
}

func (g git) open(checkout *gitdir.Checkout) *repository { return g.openIn(checkout, checkout.Dir) }

func (g git) openIn(checkout *gitdir.Checkout, workTree string) *repository {
	r := &repository{Checkout: checkout, git: g, workTree: workTree}
	r.config = sync.OnceValue(func() gitdir.Config { return checkout.Config(g.env) })
	r.objects.spec = r.command("cat-file", "--batch")
	r.attributes.spec = r.command("check-attr", "-z", "--stdin", "filter", "working-tree-encoding")
	return r
}

func (r *repository) command(args ...string) proc.Spec {
	options := []string{
		r.git.program, "--git-dir=" + r.GitDir, "--work-tree=" + r.workTree,
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "safe.directory=" + r.workTree,
		"-c", "core.warnAmbiguousRefs=false", // else an ambiguous name has no full name
	}
	return proc.Spec{Argv: slices.Concat(options, args), Dir: r.workTree, Env: r.git.env}
}

func (r *repository) run(ctx context.Context, args ...string) (string, error) {
	out, err := proc.Output(ctx, r.command(args...), outputLimit)
	return string(out), err
}

// line runs a command that prints one line.
func (r *repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, args...)
	return strings.TrimSpace(out), err
}

// refusal reports whether git itself ended with a failure, and its last words if it had any.
func refusal(err error) (words string, refused bool) {
	var exit *proc.ExitError
	if !errors.As(err, &exit) {
		return "", false
	}
	_, words, _ = strings.Cut(exit.Stderr, "fatal: ")
	return strings.Join(strings.Fields(words), " "), true
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// object is an entry of a tree.
type object struct {
	kind gitdir.Kind
	id   string
}

func kindOf(mode string) gitdir.Kind {
	bits, _ := strconv.ParseUint(mode, 8, 32) // git wrote it
	return gitdir.KindOf(uint32(bits))
}

// tree lists all that a commit or a tree holds, folders too, by absolute path under dir.
func (r *repository) tree(ctx context.Context, id, dir string) (map[string]object, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", id)
	if err != nil {
		return nil, err
	}
	objects := map[string]object{}
	for _, record := range records(out) {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header) // mode, type, id
		if len(fields) == 3 && isBelow(name) {
			objects[filepath.Join(dir, name)] = object{kind: kindOf(fields[0]), id: fields[2]}
		}
	}
	return objects, nil
}

// isBelow reports whether a name from git's data stays inside its folder, as a sound one does.
func isBelow(name string) bool { return filepath.IsLocal(name) && filepath.Clean(name) != "." }

// emptyTree is the id of the tree with no entries, which every repository has.
func (r *repository) emptyTree() string { return objectID("tree", nil, 2*r.IDBytes()) }

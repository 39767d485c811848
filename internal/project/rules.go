package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
	"codeintel/internal/vcs/ignore"
	"codeintel/internal/watch"
)

// Reason says why a file or folder does not count. The empty value means that it does.
type Reason string

// The reasons. That of build output goes on to name its evidence.
const (
	Dependencies Reason = "an environment or a cache"
	IgnoredByGit Reason = "ignored by git"
	ToolState    Reason = "a tool's own folder, and git tracks nothing in it"
	BuildOutput  Reason = "build output"
)

// Rules decide which paths count. They learn about each folder once, and are replaced when
// something that they rest on changes. They are safe for concurrent use.
type Rules struct {
	project *Project

	mu       sync.RWMutex // guards the rest
	folders  map[string]*folder
	gitFiles map[string]stamp.Stamp // those that no watcher sees, as they were before they were read
}

// folder is what the rules know about one folder. It never changes.
type folder struct {
	checkout string
	// These hold for all that lies in the folder, too.
	dependencies bool
	ignored      bool
	written      Reason // by a build or a tool

	worktree bool         // it is the top of another worktree of the repository around it
	scope    ignore.Scope // for its entries
	outputs  []output     // where manifests here and above say that builds write
}

func (f *folder) leftOut() Reason {
	switch {
	case f.dependencies:
		return Dependencies
	case f.ignored:
		return IgnoredByGit
	}
	return f.written
}

// parentOf is filepath.Dir for a clean, absolute path.
func parentOf(path string) string {
	return cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], "/")
}

// LeftOut says why a file or folder under the root, present or not, does not count.
func (r *Rules) LeftOut(path string, isFolder bool) Reason {
	if isFolder {
		return r.folder(path).leftOut()
	}
	if reason := r.folder(parentOf(path)).leftOut(); reason != "" {
		return reason
	}
	if r.ignores(path, false) {
		return IgnoredByGit
	}
	return ""
}

// IsWorktree reports whether a folder is the top of another worktree of the repository around it.
func (r *Rules) IsWorktree(dir string) bool { return r.folder(dir).worktree }

func (r *Rules) ignores(path string, isFolder bool) bool {
	top := r.project.Root
	if path == top.String() || !top.Contains(path) {
		return false
	}
	parent := r.folder(parentOf(path))
	_, ignored := parent.scope.Judge(path, isFolder)
	return parent.ignored || ignored
}

func (r *Rules) folder(dir string) *folder {
	r.mu.RLock()
	known := r.folders[dir]
	r.mu.RUnlock()
	if known != nil {
		return known
	}
	top := r.project.Root
	switch {
	case dir == top.String():
		known = r.readRoot()
	case top.Contains(dir):
		known = r.read(dir, r.folder(parentOf(dir)))
	default:
		return &folder{checkout: top.String()}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.folders[strings.Clone(dir)] = known
	return known
}

func (r *Rules) readRoot() *folder {
	top := r.project.Root
	if around := ignore.CheckoutAround(parentOf(top.String())); around != nil {
		r.restOnCheckout(around)
	}
	for dir := top.String(); dir != "/"; {
		dir = parentOf(dir)
		r.restOn(filepath.Join(dir, ".gitignore"), filepath.Join(dir, ".git", "info"))
	}
	names := r.project.Watcher.Names(top.String())
	return &folder{
		checkout: top.String(),
		scope:    r.enter(ignore.Above(top, r.project.env), top.String(), names),
		outputs:  outputsNamedIn(top.String(), names),
	}
}

func (r *Rules) read(dir string, parent *folder) *folder {
	f := *parent
	names := r.project.Watcher.Names(dir)
	suspect := root.IsReserved(filepath.Base(dir)) || slices.ContainsFunc(names, root.IsMarker)
	f.dependencies = parent.dependencies || suspect && root.HoldsDependencies(dir)
	if slices.Contains(names, ".git") {
		f.checkout = r.project.Root.Checkout(dir)
	}
	scope, ignored := parent.scope.Judge(dir, true)
	f.ignored, f.worktree = parent.ignored || ignored, false
	if f.ignored {
		return &f
	}
	f.scope = r.enter(scope, dir, names)
	f.worktree = f.scope.Checkout != scope.Checkout && f.scope.Checkout.WorktreeOf(scope.Checkout)
	if f.leftOut() == "" {
		f.outputs = append(slices.Clip(parent.outputs), outputsNamedIn(dir, names)...)
		f.written = writtenBy(dir, f.outputs)
	}
	return &f
}

func (r *Rules) enter(outer ignore.Scope, dir string, names []string) ignore.Scope {
	holds := func(name string) bool { return slices.Contains(names, name) }
	if holds(".git") {
		r.restOn(filepath.Join(dir, ".git", "info")) // a repository that is still being made
		if checkout := ignore.CheckoutAt(dir); checkout != nil {
			r.restOnCheckout(checkout)
		}
	}
	return outer.Enter(dir, r.project.env, holds)
}

func (r *Rules) restOnCheckout(checkout *ignore.Checkout) {
	env := r.project.env
	settings := cmp.Or(env.Get("XDG_CONFIG_HOME"), env.Get("HOME")+"/.config")
	r.restOn(checkout.GitDir+"/index", checkout.CommonDir+"/info/exclude", checkout.CommonDir+"/config")
	r.restOn(settings+"/git/config", env.Get("HOME")+"/.gitconfig", env.Get("GIT_CONFIG_GLOBAL"))
	r.restOn(checkout.ExcludesFile(env))
}

// restOn notes files that are about to be read.
func (r *Rules) restOn(files ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range files {
		if _, known := r.gitFiles[file]; !known {
			r.gitFiles[file] = stamp.Of(file)
		}
	}
}

func (r *Rules) gitFilesChanged() bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for file, before := range r.gitFiles {
		if stamp.Of(file) != before {
			return true
		}
	}
	return false
}

// rulesCache holds the rules in force, and how far they have been checked against the watcher.
type rulesCache struct {
	mu     sync.Mutex // guards the rest; taken before the watcher's lock
	rules  *Rules
	seq    Seq
	layout watch.Layout
}

// Rules returns the rules in force as of the last Sync: the same value for as long as they hold.
func (p *Project) Rules() *Rules {
	c := &p.rules
	c.mu.Lock()
	defer c.mu.Unlock()
	layout := p.Watcher.Layout()
	changes, end, known := p.Since(c.seq)
	hold := c.rules != nil && known && layout.Rules == c.layout.Rules &&
		!slices.ContainsFunc(changes, changesRules) && !c.rules.gitFilesChanged()
	if !hold {
		c.rules = &Rules{project: p, folders: map[string]*folder{}, gitFiles: map[string]stamp.Stamp{}}
	}
	c.seq, c.layout = end, layout
	return c.rules
}

func changesRules(change model.Change) bool {
	name := filepath.Base(change.Path)
	return name == ".gitignore" || name == ".git" || root.IsMarker(name) || isEvidence(name)
}

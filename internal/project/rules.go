package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/root"
	"codeintel/internal/stamp"
	"codeintel/internal/vcs/ignore"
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

func newRules(p *Project) *Rules {
	return &Rules{project: p, folders: map[string]*folder{}, gitFiles: map[string]stamp.Stamp{}}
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
	parent := r.folder(parentOf(path))
	if reason := parent.leftOut(); reason != "" {
		return reason
	}
	if _, ignored := parent.scope.Judge(path, false); ignored {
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
	names := r.project.names(top.String())
	return &folder{
		checkout: top.String(),
		scope:    r.enter(ignore.Above(top, r.project.env), top.String(), names),
		outputs:  outputsNamedIn(top.String(), names),
	}
}

func (r *Rules) read(dir string, parent *folder) *folder {
	f := *parent
	names := r.project.names(dir)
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

// names lists a folder as the watcher has it, or else from the disk.
func (p *Project) names(dir string) []string {
	if p.Watcher != nil {
		if names, followed := p.Watcher.Names(dir); followed {
			return names
		}
	}
	entries, _ := os.ReadDir(dir) // one that is absent has none
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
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

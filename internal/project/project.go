// Package project is the one view of a project: which files it has, of what class and
// language, and their text at one moment, with or without an overlay. What search leaves
// out decides nothing here, and a file that cannot be read is a gap, never an absence.
// It knows no language server and runs nothing.
package project

import (
	"context"
	"math"
	"sync/atomic"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/watch"
)

// Seq is a place in the log of changes. Equal values mean an unchanged project.
type Seq = watch.Seq

// Project follows the files of one root. It is safe for concurrent use.
type Project struct {
	Root    root.Root
	Watcher *watch.Watcher

	env     root.Env
	rules   rulesCache
	listing listingCache
	words   wordIndex
}

// Open starts to follow a root. Its files are first listed by Sync.
func Open(r root.Root, env root.Env, options watch.Options) *Project {
	return &Project{Root: r, Watcher: watch.New(r, options), env: env}
}

// Close releases every watch.
func (p *Project) Close() {
	p.Watcher.Close()
	p.listing.drop()
}

// Env is the environment that decides the user's own ignore rules.
func (p *Project) Env() root.Env { return p.env }

// Since lists each path that changed after seq, as of the last Sync, and gives the log's end.
// If the log no longer reaches back that far, known is false: anything may have changed.
func (p *Project) Since(seq Seq) (changes []model.Change, end Seq, known bool) {
	return p.Watcher.Since(seq)
}

// Seq is the end of the log, as of the last Sync.
func (p *Project) Seq() Seq {
	_, end, _ := p.Since(math.MaxInt64)
	return end
}

// View is the project as one call sees it. Between two Syncs it gives one text for each
// file, or says that the file has changed. It is safe for concurrent use.
type View struct {
	*Project
	overlay Overlay
	moment  *atomic.Pointer[moment]
}

// View returns a view of the disk, with the files that the last Sync listed.
func (p *Project) View() *View {
	v := &View{Project: p, moment: new(atomic.Pointer[moment])}
	v.moment.Store(newMoment(p))
	return v
}

// Sync moves the view to the present. Call it once before answering, with the files
// that the caller named.
func (v *View) Sync(ctx context.Context, named ...string) (Seq, error) {
	seq, err := v.Watcher.Sync(ctx, named...)
	v.moment.Store(newMoment(v.Project))
	return seq, err
}

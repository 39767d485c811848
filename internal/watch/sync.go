package watch

import (
	"context"
	"maps"
	"slices"

	"codeintel/internal/stamp"
)

// Sync brings the log up to the disk and returns its end. Whatever the events
// say, the files named now or lately are compared with the disk, and so is all of a small tree.
func (w *Watcher) Sync(ctx context.Context, named ...string) (Seq, error) {
	if err := w.absorb(ctx); err != nil {
		return 0, err
	}
	if err := w.verify(ctx, w.toVerify(named)); err != nil {
		return 0, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tree.log.end(), nil
}

// Rescan is Sync with the whole tree compared with the disk, whatever the events say.
// It takes one folder at a time, so that it holds up no other call.
func (w *Watcher) Rescan(ctx context.Context) error {
	w.mu.Lock()
	syncScans := !w.loaded || w.events == nil
	w.mu.Unlock()
	_, err := w.Sync(ctx)
	if err != nil || syncScans {
		return err
	}
	w.mu.Lock()
	dirs := slices.Collect(maps.Keys(w.tree.folders))
	w.mu.Unlock()
	slices.Sort(dirs)
	for _, dir := range dirs {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.change(func() { w.tree.rescan(dir) })
	}
	_, err = w.Sync(ctx) // for the links that turned up, and for a root that has gone
	return err
}

// change runs update with the lock held, and has the subscribers told of what it logs.
func (w *Watcher) change(update func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.tree.log.end()
	update()
	if w.tree.log.end() != before {
		w.hint()
	}
}

// toVerify starts to track the named files, and lists those for which events are not trusted.
func (w *Watcher) toVerify(named []string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range named {
		w.track(path)
	}
	switch {
	case w.events == nil:
		return nil
	case w.tree.fileCount <= trackedLimit:
		return append(w.tree.paths("/"), named...)
	}
	return slices.Concat(named, w.tracked)
}

func (w *Watcher) track(path string) {
	w.tracked = slices.DeleteFunc(w.tracked, func(other string) bool { return other == path })
	w.tracked = append(w.tracked, path)
	if len(w.tracked) > trackedLimit {
		w.tracked = slices.Delete(w.tracked, 0, 1)
	}
}

// absorb looks wherever events point or, without them, everywhere.
func (w *Watcher) absorb(ctx context.Context) error {
	w.mu.Lock()
	source, loaded := w.events, w.loaded
	w.mu.Unlock()
	var lost error
	if source != nil && loaded {
		lost = source.drain(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	var problem error
	w.change(func() {
		if lost != nil {
			w.fallBack(lost.Error())
		}
		w.updateTree()
		problem = w.tree.problem()
	})
	return problem
}

// updateTree is called with the lock held.
func (w *Watcher) updateTree() {
	var paths []string
	everywhere := w.events == nil
	if w.events != nil {
		paths, everywhere = w.events.take()
		everywhere = everywhere || w.tree.rootIsNew()
		// A moved folder's watches would go on reporting its old path.
		w.events.remove(w.tree.displaced(paths, everywhere))
	}
	if everywhere {
		w.tree.scanAll(!w.loaded, w.events == nil)
	} else {
		w.tree.examine(paths)
	}
	w.loaded = true
}

// verify falls back to scanning if a file changed and no event said so.
func (w *Watcher) verify(ctx context.Context, paths []string) error {
	suspects := w.differing(paths)
	if len(suspects) == 0 {
		return nil
	}
	// The change may be newer than the last drain, so its event gets a chance.
	if err := w.absorb(ctx); err != nil {
		return err
	}
	var unreported *events
	w.change(func() {
		for path, then := range suspects {
			if now, differs := w.tree.differs(path); differs && now == then {
				w.tree.examine([]string{path})
				unreported = w.events
			}
		}
	})
	if unreported == nil || unreported.reportsSoon(ctx, slices.Collect(maps.Keys(suspects))) {
		return nil
	}
	w.change(func() { w.fallBack("a file changed and no event came") })
	return w.absorb(ctx)
}

// differing gives the present stamps of those files that are not as the tree has them.
func (w *Watcher) differing(paths []string) map[string]stamp.Stamp {
	w.mu.Lock()
	defer w.mu.Unlock()
	found := map[string]stamp.Stamp{}
	for _, path := range paths {
		if now, differs := w.tree.differs(path); differs {
			found[path] = now
		}
	}
	return found
}

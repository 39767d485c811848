package index

import (
	"context"
	"slices"

	"codeintel/index/store"
	"codeintel/internal/model"
)

// merge replaces what was known below the tops of a listing by its entries, and stores the difference.
func (x *Index) merge(ctx context.Context, j job, known, next *Snapshot, found listing, change store.Change) error {
	if len(found.entries) > maxFiles {
		return model.Problemf(model.TooLarge,
			"%s has over %d files to index; use one project's folder as the root, or set index_exclude",
			x.options.Root, maxFiles)
	}
	reported := map[string]bool{}
	for _, path := range j.changed {
		reported[path] = true
	}
	fresh := make([]*entry, len(found.entries))
	var unread []*entry
	for i, listed := range found.entries {
		fresh[i] = known.find(listed.Path)
		if fresh[i] != nil && !reported[listed.Path] && fresh[i].current(listed) {
			continue
		}
		fresh[i] = &entry{File: store.File{Entry: listed}}
		if listed.Skip == "" {
			unread = append(unread, fresh[i])
		}
	}
	d := deriver{options: &x.options, store: x.store, model: next.model, reuse: !j.rebuild}
	if err := d.all(ctx, unread); err != nil {
		return err
	}
	fresh = slices.DeleteFunc(fresh, func(e *entry) bool { return e.Path == "" })
	next.entries = splice(known.entries, found.tops, fresh)

	for _, e := range fresh {
		if old := known.find(e.Path); old == nil || old.File != e.File {
			change.Files = append(change.Files, e.File)
		}
	}
	if len(known.entries)+len(change.Files) > len(next.entries) {
		for _, e := range known.entries {
			if below(e.Path, found.tops) && next.find(e.Path) == nil {
				change.Removed = append(change.Removed, e.Path)
			}
		}
	}
	change.Blobs = d.blobs
	return x.commit(ctx, change)
}

// current reports whether a path is listed as it was when the entry was made.
func (e *entry) current(found store.Entry) bool {
	if found.Skip != "" {
		return e.Entry == found
	}
	return e.Stamp == found.Stamp
}

// splice returns old without its entries below tops, and with fresh. All are sorted.
func splice(old []*entry, tops map[string]bool, fresh []*entry) []*entry {
	if tops["."] {
		return fresh
	}
	at := func(path string) int {
		i, _ := position(old, path)
		return i
	}
	dropped := make([]bool, len(old))
	for top := range tops {
		for _, span := range [][2]string{{top, top + "\x00"}, {top + "/", top + "0"}} { // '0' follows '/'
			for i, end := at(span[0]), at(span[1]); i < end; i++ {
				dropped[i] = true
			}
		}
	}
	merged := make([]*entry, 0, len(old)+len(fresh))
	for i, e := range old {
		for ; len(fresh) > 0 && fresh[0].Path < e.Path; fresh = fresh[1:] {
			merged = append(merged, fresh[0])
		}
		if !dropped[i] {
			merged = append(merged, e)
		}
	}
	return append(merged, fresh...)
}

package servers

import (
	"slices"

	"codeintel/internal/model"
	"codeintel/lsp"
)

// basis is the state in which a slot's servers found what they read beyond the watched tree.
type basis struct {
	slot     *slot
	revision int64
}

// outsides compares with the disk, once for each slot, what its servers read beyond the watched tree.
type outsides map[*slot]lsp.Outside

func (o outsides) of(sl *slot) lsp.Outside {
	if _, compared := o[sl]; !compared {
		o[sl] = sl.main.Outside()
	}
	return o[sl]
}

// hold reports whether nothing has changed that some verdicts rest on.
func (o outsides) hold(bases ...basis) bool {
	return !slices.ContainsFunc(bases, func(b basis) bool { return o.of(b.slot).Revision != b.revision })
}

// OutsideRevision changes when anything does that the caller's servers have read beyond the watched tree.
func (rt *Router) OutsideRevision() (sum int64) {
	for _, route := range rt.knownRoutes() {
		sum += route.slot.main.Outside().Revision
	}
	return sum
}

// deferredNotes says which folders a verdict took on trust.
func (rt *Router) deferredNotes(outside lsp.Outside) []string {
	if len(outside.Deferred) == 0 {
		return nil
	}
	var folders []string
	for _, dir := range outside.Deferred {
		folders = append(folders, rt.Root.Rel(dir))
	}
	return []string{"a change of the last moment to a dependency in " + model.Some(folders, 3) +
		" may not show yet, since there are no file events; if you made one, ask again"}
}

// Covers is true of every file: a shadow tree's server lives for one piece of work.
func (stillDisk) Covers(string) bool { return true }

// Files is never asked for, since nothing lies beyond this log.
func (stillDisk) Files(string, func(string) bool) []string { return nil }

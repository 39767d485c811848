package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"codeintel/index/embed"
	"codeintel/index/search"
	"codeintel/index/store"
	"codeintel/index/walk"
	"codeintel/internal/facts"
	"codeintel/internal/model"
)

// Building is the code for an index that another process is building.
const Building model.Code = "index_building"

const (
	// format is the version of the database and of everything in it.
	format = 1_000_000 + 1000*facts.Version + search.Version

	maxFiles = 300_000
	// After this many new contents, unused blobs are cut back to as many.
	trimEvery = 3000
)

// job is one sync or rebuild.
type job struct {
	rebuild   bool
	embedding string // for a rebuild to switch to
	// everything has the whole tree checked. Changed files are read whatever their stamps say.
	everything bool
	changed    []string
}

// work does a job. If the database proves damaged, it builds a new one.
func (x *Index) work(ctx context.Context, j job) (*Snapshot, error) {
	next, err := x.attempt(ctx, j)
	if model.Is(err, store.Damaged) {
		x.noteDamage(x.store, err)
		next, err = x.attempt(ctx, j)
	}
	return next, err
}

func (x *Index) attempt(ctx context.Context, j job) (*Snapshot, error) {
	if err := x.connect(ctx); err != nil {
		return nil, err
	}
	name, previous := x.options.Root.String(), x.Snapshot()
	record, err := x.store.Record(ctx, name)
	if err != nil {
		return nil, err
	}
	change := store.Change{Root: name}
	if !record.Ready || j.rebuild {
		release, claimed, err := store.Claim(x.dir, name)
		defer release()
		switch {
		case err != nil:
			return nil, err
		case claimed:
			defer x.markBuilding()()
			if record, err = x.begin(ctx, j); err != nil {
				return nil, err
			}
			change.Record, change.Replace = &store.Record{Ready: true, Embedding: record.Embedding}, true
			previous = &Snapshot{}
		case previous == nil || j.rebuild:
			return nil, model.Problemf(Building, "another process is building the index of %s; ask again shortly", name)
		default:
			record.Embedding = x.Status().Embedding
		}
	}
	next := &Snapshot{index: x, store: x.store}
	if err := x.update(ctx, j, previous, next, record.Embedding, change); err != nil {
		return nil, err
	}
	x.mu.Lock()
	x.embedding = record.Embedding
	x.mu.Unlock()
	return next.seal(), nil
}

// connect opens the database, anew if it was discarded here or elsewhere.
func (x *Index) connect(ctx context.Context) (err error) {
	if x.store != nil && !x.store.Gone() {
		return nil
	}
	if x.store != nil {
		x.store.Close()
	}
	if x.store, err = store.Open(ctx, x.dir, format); err == nil {
		store.Adopt(x.dir, x.origin)
	}
	return err
}

// begin settles a build's model, and records a first build as unfinished. An
// index that is being rebuilt stays ready, with its old model, until the end.
func (x *Index) begin(ctx context.Context, j job) (store.Record, error) {
	name := x.options.Root.String()
	record, err := x.store.Record(ctx, name)
	for _, embedding := range []string{j.embedding, record.Embedding, x.Status().Embedding, x.options.Embedding} {
		if embedding != "" {
			record.Embedding = embedding
			break
		}
	}
	if err != nil || record.Ready {
		return record, err
	}
	return record, x.write(ctx, store.Change{Root: name, Record: &record})
}

// update fills next from the previous snapshot, or from the store if there is none, and from the disk.
func (x *Index) update(ctx context.Context, j job, previous, next *Snapshot, embedding string, change store.Change) error {
	var found []walk.Entry
	var tops map[string]bool
	var both errgroup.Group
	if previous == nil || previous.tree == nil || j.everything {
		both.Go(func() (err error) {
			tops = map[string]bool{".": true}
			next.tree, found, err = walk.All(ctx, x.options.Options)
			return err
		})
	}
	next.model = x.options.Model(embedding)
	var err error
	known := previous
	if previous == nil || previous.model != next.model && !change.Replace {
		known, err = x.load(ctx, next.model)
	}
	if err = cmp.Or(both.Wait(), err); err != nil {
		return err
	}
	switch {
	case next.tree != nil:
	case known != previous:
		tops = map[string]bool{".": true}
		next.tree, found, err = walk.All(ctx, x.options.Options)
	default:
		next.tree, tops, found, err = previous.tree.Some(ctx, j.changed)
	}
	if err != nil {
		return err
	}
	if next.rules = known.rules; next.tree != known.tree {
		next.rules = stampsOf(next.tree.RuleFiles())
		if !tops["."] {
			maps.Copy(next.rules, known.rules)
		}
	}
	return x.merge(ctx, j, known, next, tops, found, change)
}

func stampsOf(files []string) map[string]walk.Stamp {
	stamps := map[string]walk.Stamp{}
	for _, file := range files {
		stamps[file], _ = walk.StampOf(file) // a missing file has the zero stamp
	}
	return stamps
}

// merge replaces what was known below tops by what was found there, and stores the difference.
func (x *Index) merge(ctx context.Context, j job, known, next *Snapshot, tops map[string]bool, found []walk.Entry, change store.Change) error {
	if len(found) > maxFiles {
		return model.Problemf(model.TooLarge,
			"%s has over %d files to index; use one project's folder as the root, or set index_exclude", x.options.Root, maxFiles)
	}
	reported := map[string]bool{}
	for _, path := range j.changed {
		reported[path] = true
	}
	fresh := make([]*entry, len(found))
	var unread []*entry
	for i, f := range found {
		if old := known.find(f.Path); old != nil && !reported[f.Path] && old.current(f) {
			fresh[i] = old
		} else if fresh[i] = (&entry{File: store.File{Entry: f}}); f.Skip == "" {
			unread = append(unread, fresh[i])
		}
	}
	d := deriver{options: &x.options, store: x.store, model: next.model, reuse: !j.rebuild}
	if err := d.all(ctx, unread); err != nil {
		return err
	}
	fresh = slices.DeleteFunc(fresh, func(e *entry) bool { return e.Path == "" })
	next.entries = splice(known.entries, tops, fresh)

	for _, e := range fresh {
		if old := known.find(e.Path); old == nil || old.File != e.File {
			change.Files = append(change.Files, e.File)
		}
	}
	if len(known.entries)+len(change.Files) > len(next.entries) {
		for _, e := range known.entries {
			if walk.Below(e.Path, tops) && next.find(e.Path) == nil {
				change.Removed = append(change.Removed, e.Path)
			}
		}
	}
	change.Blobs = d.blobs
	return x.commit(ctx, change)
}

// current reports whether a walk found the path as it was when the entry was made.
func (e *entry) current(found walk.Entry) bool {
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
		i, _ := slices.BinarySearchFunc(old, path, func(e *entry, path string) int { return strings.Compare(e.Path, path) })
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

func (x *Index) commit(ctx context.Context, change store.Change) error {
	if change.Record == nil && len(change.Blobs)+len(change.Files)+len(change.Removed) == 0 {
		return nil
	}
	if err := x.write(ctx, change); err != nil {
		return err
	}
	if x.untrimmed += len(change.Files); !change.Replace && (x.untrimmed >= trimEvery || !x.trimmed) {
		x.untrimmed, x.trimmed = 0, true
		x.mu.Lock()
		defer x.mu.Unlock()
		stored := x.store
		x.spawn(func() { _ = stored.Trim(x.closed, trimEvery) }) // whatever stops it stops the next job too
	}
	return nil
}

// write waits out a busy database only for the start or end of a build. Any other
// change may be dropped: the next start finds those files changed, and reads them again.
func (x *Index) write(ctx context.Context, change store.Change) error {
	for ctx.Err() == nil {
		if err := x.store.Write(change); !model.Is(err, model.Busy) {
			return err
		}
		if change.Record == nil {
			break
		}
	}
	return ctx.Err()
}

// load reads the stored index. A file whose blobs are missing loses its stamp,
// so that it is read again.
func (x *Index) load(ctx context.Context, embedder *embed.Model) (*Snapshot, error) {
	files, err := x.store.Files(ctx, x.options.Root.String())
	if err != nil {
		return nil, err
	}
	var keys []store.Key
	for i := range files {
		if files[i].Key != (store.Key{}) {
			keys = append(keys, files[i].Key)
		}
	}
	var documents, vectors map[store.Key][]byte
	var both errgroup.Group
	both.Go(func() (err error) {
		documents, err = x.store.Blobs(ctx, wordsKind, keys...)
		return err
	})
	if embedder != nil {
		both.Go(func() (err error) {
			vectors, err = x.store.Blobs(ctx, vectorsKind+embedder.ID, keys...)
			return err
		})
	}
	if err := both.Wait(); err != nil {
		return nil, err
	}
	loaded := &Snapshot{index: x, store: x.store, model: embedder, entries: make([]*entry, len(files))}
	var builder search.Builder
	for i, f := range files {
		e := &entry{File: f}
		if document, stored := documents[f.Key]; stored {
			e.searchable = builder.File(f.Path, document, vectors[f.Key])
		}
		_, embedded := vectors[f.Key]
		// A parser that failed gets another try at each start.
		if f.Key != (store.Key{}) && (e.searchable == nil || embedder != nil && !embedded || f.Skip != "") {
			e.Stamp = walk.Stamp{}
		}
		loaded.entries[i] = e
	}
	return loaded, nil
}

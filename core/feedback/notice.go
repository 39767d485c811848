package feedback

import (
	"maps"
	"slices"

	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
)

// notice takes in every change since the last look, and starts the checks. saved
// are the files that the caller says it wrote. If inherited, it made none of the others.
func (t *Tracker) notice(w *session.Workspace, saved []string, inherited bool) error {
	t.noticing.Lock()
	defer t.noticing.Unlock()
	if err := t.follow(w, saved); err != nil {
		return err
	}
	if _, err := w.View.Sync(t.life, saved...); err != nil {
		return err
	}
	changes, end, known := w.View.Since(t.cursor)
	paths, created := slices.Clone(saved), map[string]bool{}
	if !known || w.View.Watcher != t.watcher {
		paths = slices.AppendSeq(append(paths, w.View.Watcher.Files(w.Root.String(), isSourceIn(w))...), maps.Keys(t.versions))
		changes = nil
	}
	isSource, reconfigured := isSourceIn(w), false
	for _, change := range changes {
		created[change.Path] = change.Kind == model.Created
		if _, followed := t.versions[change.Path]; followed || isSource(change.Path) {
			paths = append(paths, change.Path)
		}
		reconfigured = reconfigured || project.Configures(change.Path)
	}
	slices.Sort(paths)

	moved := w.View.Watcher != t.watcher || w.Servers.SourcesChanged(t.cursor)
	shared := ledgerOf(w)
	mine, foreign := &batch{alone: shared.alone(t)}, []Edit(nil)
	var unchanged, notes []string
	byGit := t.moves.byGit(t.life, w)
	for _, path := range slices.Compact(paths) {
		claimed := slices.Contains(saved, path)
		earlier, existed := t.versions[path]
		edit, changed := t.advance(path)
		if claimed {
			shared.claim(path, claim{t, digestOf(edit.After)})
		}
		switch by := shared.claimant(edit); {
		case !changed && claimed:
			unchanged = append(unchanged, path)
		case !changed:
		case !claimed && (inherited || by != nil && by != t || byGit(edit)):
			foreign = append(foreign, edit)
		default:
			edit.Before = earlier.load(t.life, path)
			edit.Blind = edit.Before == nil && (existed || !created[path] && !isSource(path))
			if earlier.guessed && !edit.Blind {
				notes = append(notes, w.Root.Rel(path)+" was edited before it was first seen, so it is compared with the last commit")
			}
			mine.edits = append(mine.edits, edit)
		}
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	t.cursor, t.watcher = end, w.View.Watcher
	t.outbox.note(notes...)
	if reconfigured && !inherited {
		t.outbox.gap(model.Gap{Kind: model.GapSettings, Reason: "project settings changed, and their effect is not checked; ask for diagnostics of a folder"})
	}
	// Work that was under way is about an older disk, whoever changed it.
	if moved || len(mine.edits) > 0 || len(foreign) > 0 || t.paused {
		t.paused = false
		t.restartLocked()
	}
	if len(foreign) > 0 || reconfigured {
		t.distrustLocked(foreign)
	}
	t.beginLocked(mine, unchanged)
	return nil
}

// advance reads a file and makes that its last known version. One that can no longer
// be read as source counts as emptied, so that it is checked and the reason is told.
func (t *Tracker) advance(path string) (edit Edit, changed bool) {
	earlier, existed := t.versions[path]
	content, err := text.Read(path)
	switch {
	case model.Is(err, model.NotFound), model.Is(err, model.NotRegularFile):
		delete(t.versions, path)
		return Edit{Path: path}, existed
	case err != nil:
		t.versions[path] = version{}
		return Edit{Path: path, After: text.New("")}, true
	}
	t.versions[path] = version{text: content}
	return Edit{Path: path, After: content}, !earlier.holds(content)
}

// distrustLocked follows changes that are not this agent's: no record is exact any
// more, what it still has to fix may be fixed, and no undelivered verdict stands.
func (t *Tracker) distrustLocked(foreign []Edit) {
	for _, edit := range foreign {
		delete(t.epoch, edit.Path)
		if edit.After == nil {
			delete(t.records, edit.Path)
			delete(t.tasks, edit.Path)
			delete(t.outbox.files, edit.Path)
		}
	}
	for _, known := range t.records {
		known.basis = ""
	}
	doubted := slices.AppendSeq(t.owingLocked(), maps.Keys(t.outbox.files))
	slices.Sort(doubted)
	t.enqueueLocked(slices.Compact(doubted), nil)
}

// owingLocked lists the files with findings that this turn's edits caused.
func (t *Tracker) owingLocked() []string {
	var paths []string
	for path, known := range t.records {
		if slices.ContainsFunc(known.findings, func(f finding) bool { return f.cause != nil }) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func isSourceIn(w *session.Workspace) func(path string) bool {
	roleOf := w.Servers.Roles()
	return func(path string) bool { return roleOf(path) == servers.Read && w.View.Counts(path) }
}

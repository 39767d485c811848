package feedback

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// account is what the caller says of the changes since the last look.
type account struct {
	// saved are the files that it wrote.
	saved []string
	// wroteNoOther: any other edit is somebody else's.
	wroteNoOther bool
	// inherited: all of them came before its turn.
	inherited bool
	// adopting: its subagents have ended, and it now answers for their edits.
	adopting bool
}

// look compares the project with its history, and works out whose each edit is.
type look struct {
	*session.Workspace
	history *history
	tracker *Tracker
	account

	kinds   kinds
	counts  func(path string) bool
	removed []string // checkouts
	// byGit tells what a move of HEAD wrote. It is nil until it is needed.
	byGit func(path string, content *text.Text) bool
	// versions are the new ones, with nil for a file that is gone. The history gets them last,
	// so that a look which fails loses no edit.
	versions map[string]*version
	own      analysis.Changes
	// generated are the own edits to files that git ignores.
	generated analysis.Changes
	claimed   bool
	// secondHand: another agent noticed one of the own edits first.
	secondHand bool
	found      noticed
}

// suspect is a file that may have changed.
type suspect struct {
	path                    string
	saved, created, deleted bool
}

// take fills in found with what has changed since an earlier look, and returns its own position.
func (l *look) take(ctx context.Context, from position) (position, error) {
	l.kinds = newKinds(l.Workspace)
	l.counts = l.history.counting(l.Workspace)
	l.versions = map[string]*version{}
	named := slices.DeleteFunc(slices.Clone(l.saved), func(path string) bool { return l.kinds.of(path) == unrelated })
	if _, err := l.View.Sync(ctx, named...); err != nil {
		return from, err
	}
	changes, to, known := from.changes(l.Workspace)
	if !known {
		changes = l.everything()
	}
	l.found.moved = from.hasMoved(ctx, l.Workspace)
	if !known || slices.ContainsFunc(changes, func(c model.Change) bool { return c.Kind == model.Deleted }) {
		l.removed = l.history.removedCheckouts(l.Workspace)
	}
	changes = append(l.adoptCheckouts(ctx, changes), changes...)
	if known {
		l.noteSettings(changes)
		l.noteLinks(from.seq, changes)
		l.noteLostPackages(ctx, from.seq, changes)
	} else {
		l.found.unfollowed = true
	}
	for _, s := range l.suspects(changes) {
		l.examine(ctx, s)
	}
	l.finish()
	return to, nil
}

// everything stands in for a log that does not reach back far enough.
func (l *look) everything() []model.Change {
	var changes []model.Change
	for _, path := range slices.AppendSeq(l.history.list(l.kinds), maps.Keys(l.history.versions)) {
		changes = append(changes, model.Change{Path: path, Kind: model.Changed})
	}
	return changes
}

func (l *look) suspects(changes []model.Change) []suspect {
	byPath := map[string]suspect{}
	if l.adopting || l.inherited {
		maps.Copy(byPath, l.history.delegated)
	}
	for _, change := range changes {
		_, followed := l.history.versions[change.Path]
		if followed || l.counts(change.Path) || l.history.isGenerated(l.kinds, change.Path) {
			byPath[change.Path] = suspect{created: change.Kind == model.Created, deleted: change.Kind == model.Deleted}
		}
	}
	for _, path := range l.saved {
		s := byPath[path]
		s.saved = true
		if l.kinds.of(path) == source {
			l.history.named[path] = true
		}
		byPath[path] = s
	}
	var suspects []suspect
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		s := byPath[path]
		s.path = path
		s.created = s.created || l.history.delegated[path].created
		suspects = append(suspects, s)
	}
	return suspects
}

func (l *look) examine(ctx context.Context, s suspect) {
	kind := l.kinds.of(s.path)
	_, wasDelegated := l.history.delegated[s.path]
	delete(l.history.delegated, s.path)
	// What was checked since then may count the subagent's findings as old.
	l.found.unfollowed = l.found.unfollowed || wasDelegated
	if s.saved && kind != source {
		l.found.skipped = append(l.found.skipped, l.Root.Rel(s.path))
	}
	switch {
	case l.history.isGenerated(l.kinds, s.path):
		l.examineGenerated(ctx, s)
		return
	case kind == unrelated:
		return
	case kind == source:
		l.history.addLanguage(s.path)
	case kind == data && !l.Analysis.HasReaders(ctx, s.path):
		l.keepSpare(s.path)
		return
	}
	earlier, existed := l.earlierVersion(s, kind)
	edit := analysis.Change{Path: s.path, After: l.read(s.path)}
	if s.saved {
		ledgerOf(l.Workspace).claim(l.tracker, edit)
	}
	unchanged := earlier.holds(s.path, edit.After) || edit.After == nil && !existed
	switch {
	case unchanged && s.deleted && edit.After == nil: // it came and went since the last look
	case unchanged && s.saved && kind == source:
		l.found.resaved = append(l.found.resaved, s.path)
	case unchanged && s.saved && kind == unread:
		l.found.gaps.Add(l.Servers.UnreadGaps([]string{s.path})...)
	case unchanged && existed && !earlier.guessed:
		l.versions[s.path] = &earlier // it takes no memory if git has the text
	case unchanged:
	case !s.saved && l.isForeign(ctx, edit):
		l.found.foreign = append(l.found.foreign, edit)
	case !s.saved && !l.adopting && l.bySubagent(edit):
		l.delegate(s, edit)
	default:
		l.secondHand = l.secondHand || l.firstSeenByAnother(edit)
		edit.Before = earlier.load(ctx, s.path)
		edit.Blind = edit.Before == nil && existed
		if earlier.guessed && !edit.Blind && kind != unread {
			const note = " was edited before it was first seen, so it is compared with the last commit"
			l.found.notes = append(l.found.notes, l.Root.Rel(s.path)+note)
		}
		l.own = append(l.own, edit)
		l.claimed = l.claimed || s.saved || l.adopting && l.bySubagent(edit)
	}
}

// earlierVersion also speaks for the files that have no version because they are not followed.
func (l *look) earlierVersion(s suspect, kind kind) (earlier version, existed bool) {
	earlier, existed = l.history.versions[s.path]
	switch {
	case kind == data && !l.history.isImportable(s.path) && (existed || !s.created):
		// It is only embedded, so any text will do.
		return version{text: cmp.Or(earlier.text, text.New(""))}, true
	case existed || s.created:
		return earlier, existed
	case kind == data:
		return earlier, !s.deleted
	}
	return earlier, !l.counts(s.path) && l.View.Exists(s.path)
}

// read makes a file's present text its version. One that cannot be read as source counts
// as emptied, so that it is checked and the reason is told.
func (l *look) read(path string) *text.Text {
	content, err := l.View.Latest(path)
	if model.Is(err, model.NotFound) || model.Is(err, model.NotRegularFile) {
		l.versions[path] = nil
		return nil
	}
	l.versions[path] = &version{text: content}
	return cmp.Or(content, text.New(""))
}

// keepSpare follows data that nothing reads yet, since an import of it may come next.
func (l *look) keepSpare(path string) {
	l.versions[path] = nil
	if !l.history.isImportable(path) || !l.View.Exists(path) {
		return
	}
	if earlier := l.history.versions[path].text; earlier != nil {
		l.history.spare += len(earlier.String())
	}
	now := l.history.readSpare(l.Workspace, path, version{})
	l.versions[path] = &now
}

func (l *look) isForeign(ctx context.Context, edit analysis.Change) bool {
	if l.inherited {
		return true
	}
	switch ledgerOf(l.Workspace).seenBy(l.tracker)(edit) {
	case others:
		if !l.bySubagent(edit) {
			return true
		}
	case anyone:
		if l.wroteNoOther || l.isOutOfReach(edit.Path) {
			return true
		}
	case self:
	}
	if l.wentWithCheckout(edit.Path) {
		return true
	}
	if l.byGit == nil {
		l.byGit = l.history.moves.Recent(ctx, l.Caller.Env)
	}
	return l.byGit(edit.Path, edit.After)
}

func (l *look) finish() {
	if len(l.own)+len(l.generated) > 0 {
		edits, gaps := newBatch(l.Workspace, l.own)
		edits.changes, edits.generated = slices.Concat(l.own, l.generated), l.generated
		edits.claimed = l.claimed
		edits.alone = !l.secondHand && ledgerOf(l.Workspace).alone(l.tracker)
		l.found.own = edits
		l.found.gaps.Add(gaps...)
	}
	l.history.update(l.versions)
	for _, checkout := range l.removed {
		delete(l.history.commits, checkout)
	}
}

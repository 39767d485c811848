package watch

import (
	"slices"

	"codeintel/internal/model"
)

// Seq is a place in the log of changes. Equal values mean an unchanged tree.
type Seq = int64

const logLimit = 100_000

type changeLog struct {
	dropped Seq
	changes []logged
}

// logged is a change to a File, a Folder or a Link.
type logged struct {
	model.Change
	of Kind
}

func (l *changeLog) end() Seq { return l.dropped + Seq(len(l.changes)) }

func (l *changeLog) add(of Kind, path string, kind model.ChangeKind) {
	if len(l.changes) >= logLimit {
		l.changes = slices.Clone(l.changes[logLimit/2:])
		l.dropped += logLimit / 2
	}
	l.changes = append(l.changes, logged{model.Change{Path: path, Kind: kind}, of})
}

// since folds each path's changes into one. A reader may have looked at the disk
// at any time between, so a file that came and went is still reported as deleted.
func (l *changeLog) since(of Kind, seq Seq) ([]model.Change, bool) {
	if seq < l.dropped {
		return nil, false
	}
	var folded []model.Change
	at := map[string]int{}
	for _, change := range l.changes[min(seq-l.dropped, Seq(len(l.changes))):] {
		i, seen := at[change.Path]
		switch {
		case change.of != of:
		case !seen:
			at[change.Path] = len(folded)
			folded = append(folded, change.Change)
		case change.Kind != model.Changed:
			folded[i].Kind = change.Kind
		}
	}
	return folded, true
}

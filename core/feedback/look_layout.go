package feedback

import (
	"context"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
)

// Settings, links and folders decide how a checker reads the source. A change to one is not
// traced to its findings, and so is a gap.

func (l *look) noteSettings(changes []model.Change) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c model.Change) bool { return !l.isSettings(c.Path) })
	l.noteUntraced(changes, "project settings changed, and their effect is not checked; ask for diagnostics of a folder")
}

// isSettings leaves out the manifests in ignored folders, which builds write.
func (l *look) isSettings(path string) bool {
	return project.Configures(path) && (l.counts(path) || !l.View.Ignored(filepath.Dir(path), true))
}

// noteLinks takes the links that led or lead to something that can alter a finding.
func (l *look) noteLinks(since project.Seq, changes []model.Change) {
	links := slices.DeleteFunc(l.View.Watcher.LinksSince(since), func(link model.Change) bool {
		isBehind := func(c model.Change) bool { return root.Under(link.Path, c.Path) && l.kinds.of(c.Path) == source }
		return !l.Root.Contains(link.Path) || !slices.ContainsFunc(changes, isBehind)
	})
	l.noteUntraced(links, "this link changed, and the effect is not checked; ask for diagnostics of a folder")
}

func (l *look) noteUntraced(changes []model.Change, why string) {
	var names []string
	for _, change := range changes {
		l.found.unfollowed = true
		if !l.inherited && !l.cameWithCheckout(change) && !l.wentWithCheckout(change.Path) {
			names = append(names, l.Root.Rel(change.Path))
		}
	}
	if len(names) > 0 {
		slices.Sort(names)
		l.found.gaps.Add(model.GapAt(model.GapSettings, slices.Compact(names), why))
	}
}

func (l *look) noteLostPackages(ctx context.Context, since project.Seq, changes []model.Change) {
	folders := slices.DeleteFunc(removedIn(l.View.Watcher.FoldersSince(since)), l.wentWithCheckout)
	if len(folders) > 0 && !l.inherited {
		l.found.gaps.Add(l.Analysis.LostPackageGaps(ctx, folders, removedIn(changes))...)
	}
}

func removedIn(changes []model.Change) (paths []string) {
	for _, change := range changes {
		if change.Kind == model.Deleted {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

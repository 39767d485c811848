package lsp

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// showLimit is how many changed files are shown one by one to a server that may
// ignore their events. For more, it is cheaper to have it forget everything.
const showLimit = 16

// catchUp tells the instance what has changed: in the disk's log, and elsewhere. It
// reports false if only a fresh instance can be trusted.
func (in *instance) catchUp(elsewhere []model.Change) bool {
	logged, end, known := in.disk.Since(in.docs.cursor)
	if !known || slices.ContainsFunc(elsewhere, in.needsRestart) {
		return false
	}
	packages := in.changedPackages()
	in.docs.cursor = end
	changes := slices.Concat(logged, elsewhere)
	if len(changes)+len(packages) == 0 {
		return true
	}
	if in.launch.Quirks.AlsoReads == readsGo && in.outdatesGoPackages(in.withAliases(changes)) {
		return false
	}
	in.docs.epoch++
	for _, change := range changes {
		in.suspectIncluders(change.Path)
	}
	unopened, structural := in.deliver(changes)
	in.announce(packages)
	structural = structural || len(packages) > 0
	if len(elsewhere) > 0 {
		in.reloadUncovered()
		structural = true // to open a library's file would make it part of the project
	}
	in.docs.needsScan = in.docs.needsScan || structural
	if structural {
		clear(in.docs.soundImports)
	}

	switch {
	case in.launch.Quirks.ReadsLate:
		return in.showChanged(changes)
	case !in.launch.Quirks.IgnoresUntrackedEvents:
		return true
	case structural || len(unopened) > showLimit:
		return in.invalidate()
	}
	for _, path := range unopened {
		content, err := text.Read(path)
		if err != nil {
			return in.invalidate()
		}
		in.show(path, content, false, true)
	}
	return true
}

// changedPackages lists the folders that came or went, for a server to which any folder is a package.
func (in *instance) changedPackages() []model.Change {
	if !in.launch.FoldersArePackages {
		return nil
	}
	cannotBeImported := func(folder model.Change) bool { return strings.ContainsAny(filepath.Base(folder.Path), ".- ") }
	return slices.DeleteFunc(in.disk.FoldersSince(in.docs.cursor), cannotBeImported)
}

// withAliases adds each change under the other names that links give its file.
func (in *instance) withAliases(changes []model.Change) []model.Change {
	all := slices.Clone(changes)
	for _, change := range changes {
		all = append(all, in.aliasesOf(change)...)
	}
	return all
}

func (in *instance) aliasesOf(change model.Change) (aliases []model.Change) {
	for _, path := range in.disk.Aliases(change.Path) {
		aliases = append(aliases, model.Change{Path: path, Kind: change.Kind})
	}
	return aliases
}

// needsRestart reports whether an event would not do for a change beyond the disk's log.
func (in *instance) needsRestart(change model.Change) bool {
	return in.launch.configuredBy(change.Path) || matches(in.heard.patterns.restartsFor, change.Path)
}

// deliver sends the new text of open documents, and events for the other changes.
// It returns the server's own files that were edited and are not open, and whether
// any came or went.
func (in *instance) deliver(changes []model.Change) (unopened []string, structural bool) {
	var events []model.Change
	for _, change := range changes {
		_, isOpen := in.docs.open[change.Path]
		if isOpen {
			in.reload(change.Path)
		}
		aliases := in.aliasesOf(change)
		events = append(events, aliases...)
		// The server has an open file's text from us; an event would only repeat the work.
		if _, stillOpen := in.docs.open[change.Path]; !stillOpen || change.Kind != model.Changed {
			events = append(events, change)
		}
		switch {
		case in.launch.LanguageID(change.Path) == "", text.HasCells(change.Path): // nothing imports cells
		case change.Kind != model.Changed || len(aliases) > 0:
			structural = true
		case !isOpen:
			unopened = append(unopened, change.Path)
		}
	}
	in.announce(events)
	return unopened, structural
}

// reloadUncovered reloads the open documents beyond the disk's log, whose changes
// may have been found under the name of a link.
func (in *instance) reloadUncovered() {
	for _, path := range slices.Collect(maps.Keys(in.docs.open)) {
		if !in.disk.Covers(path) {
			in.reload(path)
		}
	}
}

// reload gives an open document the disk's text, or closes it if there is none.
func (in *instance) reload(path string) (exists bool) {
	content, err := text.Read(path)
	if err != nil {
		in.docs.epoch++
		in.closeDocument(path)
		return false
	}
	in.show(path, content, false, true)
	return true
}

// dropOverlays takes back every trial text but the wanted ones. It reports false if only a fresh
// instance can be trusted.
func (in *instance) dropOverlays(wanted Overlay) bool {
	var gone []model.Change
	for path, doc := range in.docs.open {
		if doc.overlay && !doc.Text.Equal(wanted[path]) && !in.reload(path) {
			gone = append(gone, model.Change{Path: path, Kind: model.Deleted})
		}
	}
	in.announce(gone)
	return len(gone) == 0 || !in.launch.Quirks.IgnoresUntrackedEvents || in.invalidate()
}

func (in *instance) announce(changes []model.Change) {
	var events []object
	folders := map[string]bool{}
	for _, change := range changes {
		if in.launch.Quirks.NeedsFolderEvents && change.Kind != model.Changed {
			for dir := filepath.Dir(change.Path); !folders[dir] && in.hearsOfFolder(dir); dir = filepath.Dir(dir) {
				folders[dir] = true
				events = append(events, object{"uri": root.ToURI(dir), "type": folderEvent(dir)})
			}
		}
		events = append(events, object{"uri": root.ToURI(change.Path), "type": change.Kind})
	}
	if len(events) > 0 {
		in.notify(protocol.MethodWorkspaceDidChangeWatchedFiles, object{"changes": events})
	}
}

// hearsOfFolder reports whether a folder is below the project's, or one that a watcher waits for.
func (in *instance) hearsOfFolder(dir string) bool {
	if root.Under(dir, in.launch.Dir) {
		return false
	}
	if root.Under(in.launch.Dir, dir) {
		return true
	}
	watchers, _ := in.watchers.all()
	return wanted(watchers, model.Change{Path: dir, Kind: model.Created})
}

func folderEvent(dir string) model.ChangeKind {
	if _, exists := root.Nearest(dir, dir, "."); exists {
		return model.Created
	}
	return model.Deleted
}

// invalidate has the server drop what it has read and scan again, by reporting a
// file that it tracks as new.
func (in *instance) invalidate() bool {
	anchor := ""
	if in.launch.Anchor != nil {
		anchor = in.launch.Anchor()
	}
	if anchor != "" {
		in.announce([]model.Change{{Path: anchor, Kind: model.Created}})
	}
	return anchor != ""
}

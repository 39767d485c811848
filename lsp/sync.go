package lsp

import (
	"context"
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// showLimit is how many changed files are shown one by one to a server that may
// ignore their events. For more, it is cheaper to have it forget everything.
const showLimit = 16

// catchUp tells the instance what has changed on disk. It reports false if only a
// fresh instance can be trusted.
func (in *instance) catchUp(disk Disk) bool {
	changes, end, known := disk.Since(in.docs.cursor)
	if !known {
		return false
	}
	in.docs.cursor = end
	if len(changes) == 0 {
		return true
	}
	in.docs.epoch++

	for _, change := range changes {
		in.suspectIncluders(change.Path)
	}

	var events []model.Change
	var unopened []string
	structural := false
	for _, change := range changes {
		_, isOpen := in.docs.open[change.Path]
		if isOpen {
			in.reload(change.Path)
		}
		aliases := disk.Aliases(change.Path)
		for _, alias := range aliases {
			events = append(events, model.Change{Path: alias, Kind: change.Kind})
		}
		// The server has an open file's text from us; an event would only repeat the work.
		if _, stillOpen := in.docs.open[change.Path]; !stillOpen || change.Kind != model.Changed {
			events = append(events, change)
		}
		switch {
		case in.launch.LanguageID(change.Path) == "":
		case change.Kind != model.Changed || len(aliases) > 0:
			structural = true
		case !isOpen:
			unopened = append(unopened, change.Path)
		}
	}
	in.announce(events)
	in.docs.stirred = in.docs.stirred || structural

	if in.launch.Quirks.ReadsLate {
		return in.showChanged(changes)
	}
	if !in.launch.Quirks.IgnoresUntrackedEvents {
		return true
	}
	if structural || len(unopened) > showLimit {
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

// dropOverlays takes back every trial text. It reports false if only a fresh
// instance can be trusted.
func (in *instance) dropOverlays() bool {
	var gone []model.Change
	for path, doc := range in.docs.open {
		if doc.overlay && !in.reload(path) {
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
			for dir := filepath.Dir(change.Path); dir != in.launch.Dir && root.Under(in.launch.Dir, dir) && !folders[dir]; dir = filepath.Dir(dir) {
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

// AwaitProject returns once the server has read the whole project, so that a
// search will not be partial. If that cannot be known, the session gets a gap.
func (s *Session) AwaitProject(ctx context.Context) error {
	quirks := s.launch.Quirks
	if trouble := s.trouble(); trouble != "" {
		s.AddGap(model.GapProject, trouble)
	}
	switch {
	case quirks.Ready == readyAfterPushes:
		return s.awaitParsed(ctx)
	case quirks.ReadyLog != "":
		return s.awaitScan(ctx)
	case quirks.Ready == readyAtOnce:
		return nil
	}
	if quirks.Ready != readyAfterProgress {
		s.AddGap(model.GapReadiness, "server "+s.launch.Name+" has no known way to show that it has read the whole project")
	}
	if err := s.barrier(ctx); err != nil {
		return err
	}
	return s.await(ctx, func() (bool, time.Duration) { return len(s.heard.working) == 0, 0 })
}

// The values of the quirk "ready".
const readyAtOnce, readyAfterProgress = "at_once", "progress"

// awaitScan waits for a ready message that no earlier scan can have sent: once the
// server has handled our events, a scan is provoked and its message awaited.
func (s *Session) awaitScan(ctx context.Context) error {
	if s.docs.stirred {
		if err := s.barrier(ctx); err != nil {
			return err
		}
		s.heard.mu.Lock()
		scans := s.heard.scans
		s.heard.mu.Unlock()
		if s.docs.stirred = false; s.invalidate() {
			s.docs.scanned = scans
		}
	}
	return s.await(ctx, func() (bool, time.Duration) { return s.heard.scans > s.docs.scanned, 0 })
}

// barrier returns once the server has handled all that was sent before. LSP has
// servers refuse unknown "$/" requests, and the refusal is answer enough.
func (in *instance) barrier(ctx context.Context) error {
	if err := in.call(ctx, "$/codeintel/barrier", object{}, nil); ctx.Err() != nil || in.hasFailed() {
		return err
	}
	return nil
}

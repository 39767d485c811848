package project

import (
	"os"
	"time"

	"codeintel/internal/root"
)

// Unfollowed returns a view for work on named files alone, which need not start a watcher.
// It reads like any other, but must not be asked to list files or to Sync.
func Unfollowed(r root.Root) *View { return (&Project{Root: r}).View() }

// WrittenAfter reports whether the file on disk was last written after a moment.
func (p *Project) WrittenAfter(path string, moment time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && info.ModTime().After(moment)
}

// Package lsp talks to language servers and keeps them alive and in step with the
// disk. A server does one piece of work at a time. Before that work begins it hears
// of every logged change, and of those to what it reads elsewhere. Wire types stay here: callers see only
// internal/model, with absolute paths and our own positions.
package lsp

import (
	"slices"
	"time"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// Launch is everything needed to run a server for one project.
type Launch struct {
	Name           string // the key under config "servers"
	Argv           []string
	Dir            string // the project's root
	Root           string // the top of the tree that the disk's log covers
	Env            root.Env
	Settings       map[string]any
	Initialization map[string]any
	Quirks         catalog.Quirks
	// Stamp sums up what a server reads only at its start. When it differs from the
	// running instance's, that instance is replaced.
	Stamp string
	// LanguageID is a file's LSP language id, or "" if it is not this server's.
	LanguageID func(path string) string
	// Configures, if set, reports whether a file is one that the server reads only at its start.
	Configures func(path string) bool
	// FoldersArePackages: an import can name a folder that holds no source.
	FoldersArePackages bool
	// Anchor returns a file that the server certainly tracks, or "". The quirk
	// ignores_untracked_events needs it.
	Anchor func() string
	// Verify, if set, checks the program's own files. It is asked when a server dies at its start
	// or exits with an error, and its error then stands in for the server's last words.
	Verify func() error
	// Shown holds JSON files that stay open with this text in place of the disk's, by path.
	Shown map[string]string
	// Commands are executed right after the handshake.
	Commands []map[string]any
	// Scratch holds the server's temporary folder.
	Scratch string
	// Private lists our own folders, which are not followed although the server reads there.
	Private []string
	// Scan: what the server reads beyond the disk's log is followed without events.
	Scan   bool
	Limits Limits
}

func (l *Launch) configuredBy(path string) bool { return l.Configures != nil && l.Configures(path) }

func (l *Launch) isPrivate(path string) bool {
	return slices.ContainsFunc(l.Private, func(dir string) bool { return root.Under(dir, path) })
}

// Limits bound one server.
type Limits struct {
	Idle      time.Duration // until it sleeps; 0 keeps it warm
	Hang      time.Duration // without an answer, until it is ended
	Servers   int           // running in the whole pool when this one starts
	Documents int           // left open between pieces of work
}

// Disk is the log of changes that servers are kept in step with.
type Disk interface {
	Since(seq int64) (changes []model.Change, end int64, known bool)
	// FoldersSince lists the folders that came or went.
	FoldersSince(seq int64) []model.Change
	Aliases(path string) []string
	// Covers reports whether a change to a file would be logged.
	Covers(path string) bool
	// Files lists the covered files under dir that keep accepts.
	Files(dir string, keep func(path string) bool) []string
}

// Class orders waiting work: a lower class goes first.
type Class int

// The classes of work.
const (
	ClassVerdict    Class = iota // an agent waits to hear about its edit
	ClassQuery                   // an agent asked a question
	ClassBackground              // one file of a bulk check
	classCount
)

package vcs

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"codeintel/internal/vcs/gitdir"
)

// reflogLimit is how many of a reflog's latest entries are read.
const reflogLimit = 500

// logEntry is one update of HEAD.
type logEntry struct{ commit, tree, time, action string }

// move is a change of the working tree that git made.
type move struct{ fromTree, toTree string }

// reflogFile describes the file that is written whenever HEAD's reflog is. It is nil if there is none.
func reflogFile(checkout *gitdir.Checkout) os.FileInfo {
	for _, name := range []string{"reftable/tables.list", "logs/HEAD"} {
		if info, err := os.Stat(filepath.Join(checkout.GitDir, name)); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}

// reflog lists the updates of HEAD, latest first. Git reads them, since their format depends on how it stores refs.
func (r *repository) reflog(ctx context.Context) ([]logEntry, error) {
	// A signature would be checked by a program that the repository's settings name.
	out, err := r.run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-notes", "--no-mailmap",
		"--encoding=none", "--ignore-missing", "-z", "--date=unix", "--format=%H %T %gd %gs",
		"--max-count="+strconv.Itoa(reflogLimit), "HEAD", "--")
	if err != nil {
		return nil, err
	}
	var entries []logEntry
	for _, record := range records(out) {
		if fields := strings.SplitN(record, " ", 4); len(fields) == 4 {
			entries = append(entries, logEntry{commit: fields[0], tree: fields[1], time: fields[2], action: fields[3]})
		}
	}
	return entries, nil
}

// countNew is how many entries were added to a reflog since it held those seen.
// Entries can repeat within a second, so the whole overlap is compared.
func countNew(entries, seen []logEntry) int {
	if len(seen) == 0 {
		return len(entries)
	}
	for count := range entries {
		older := entries[count:]
		if len(older) <= len(seen) && slices.Equal(older, seen[:len(older)]) {
			return count
		}
	}
	// Git has expired some entries, or more were added than are read.
	if at := slices.Index(entries, seen[0]); at >= 0 {
		return at
	}
	return 0
}

// movesIn finds the moves among the first count entries. Those that follow each other are one, so
// that a commit which a rebase takes off and puts back is still its author's.
func movesIn(entries []logEntry, count int, emptyTree string) []move {
	var moves []move
	tree := emptyTree
	if count < len(entries) {
		tree = entries[count].tree
	}
	moving := false
	for _, entry := range slices.Backward(entries[:count]) {
		committed := strings.HasPrefix(entry.action, "commit") && !strings.HasPrefix(entry.action, "commit (merge)")
		switch {
		case committed:
		case moving:
			moves[len(moves)-1].toTree = entry.tree
		default:
			moves = append(moves, move{fromTree: tree, toTree: entry.tree})
		}
		moving = !committed
		tree = entry.tree
	}
	return slices.DeleteFunc(moves, func(m move) bool { return m.fromTree == m.toTree })
}

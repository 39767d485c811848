package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
)

// followLinks reports links that came, went or were pointed elsewhere, and
// follows their targets outside the root under the targets' own paths. A target
// is scanned once however many links lead to it, so loops end.
func (t *tree) followLinks(rescan bool) {
	scanned, visited := map[string]bool{}, map[string]bool{}
	// Scanning a target can turn up further links.
	for more := true; more; {
		more = false
		for link := range t.links {
			if !visited[link] {
				visited[link], more = true, true
				t.followLink(link, rescan, scanned)
			}
		}
	}
}

func (t *tree) followLink(link string, rescan bool, scanned map[string]bool) {
	before, target := t.links[link], ""
	info, err := os.Lstat(link)
	isLink := err == nil && info.Mode()&fs.ModeSymlink != 0
	if isLink {
		target, _ = filepath.EvalSymlinks(link) // a dangling link has none
	}
	if isLink {
		t.links[link] = target
	} else {
		delete(t.links, link)
	}
	if target != "" && !t.root.Contains(target) && t.root.Contains(link) && !scanned[target] {
		scanned[target] = true
		t.followOutside(target, rescan)
	}
	if target != before {
		t.layout.Entries++
		t.recordEntry(Link, link, model.Changed)
		t.recordThrough(link, before, model.Deleted)
		t.recordThrough(link, target, model.Created)
	}
}

func (t *tree) followOutside(target string, rescan bool) {
	if now := fileStamp(target); now != (stamp.Stamp{}) {
		if before, known := t.outside[target]; known && before != now {
			t.record(target, model.Changed)
		}
		t.outside[target] = now
		return
	}
	// A link to a folder above the root would bring in the whole machine.
	if !root.Under(target, t.root.String()) && (rescan || t.folders[target] == nil) {
		t.tops[target] = true
		t.scan(target, 0, deep)
	}
}

// recordThrough logs the files of target under the link's name.
func (t *tree) recordThrough(link, target string, kind model.ChangeKind) {
	if target == "" {
		return
	}
	if t.folders[target] == nil {
		t.record(link, kind)
		return
	}
	for _, path := range t.paths(target) {
		t.record(link+strings.TrimPrefix(path, target), kind)
	}
}

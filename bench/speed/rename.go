package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/root"
)

// firstRenames is how many sessions are begun. The last one goes on for laterRenames.
const firstRenames, laterRenames = 5, 10

var renamed = declared{name: "InstallationError", file: "exceptions.py"}

func (b *bench) rename() {
	b.group = "Verified rename, " + medium.name
	dir := b.copyOf(medium)
	path := filepath.Join(dir, renamed.path())
	l := b.launchFor(dir, path)
	var firstFloor, firstOurs, laterFloor, laterOurs sample
	files := 0
	session := func(renames int) {
		client, s := b.bare(l), b.sidecar().open(dir, nil)
		var floor, ours sample
		inTurns(renames, func(round int) {
			floor.time(func() { files = client.renameAndCheck(path, renamed.name, fmt.Sprint("Failure", round)) })
		}, func(round int) {
			ours.time(func() { s.rename(path, renamed.name, fmt.Sprint("Failure", round)) })
		})
		firstFloor, firstOurs = append(firstFloor, floor[0]), append(firstOurs, ours[0])
		laterFloor, laterOurs = floor[1:], ours[1:]
	}
	for range firstRenames - 1 {
		b.scoped(func() { session(1) })
	}
	session(1 + laterRenames)
	title := fmt.Sprintf("%d files", files)
	b.add(title, "ms", laterOurs, times(1.3, "floor", laterFloor))
	b.add(title+", the first of a session", "ms", firstOurs, target{rival: "floor", theirs: firstFloor})
}

func (s agent) rename(path, name, newName string) {
	request := object{"action": "rename", "path": path, "symbol": name, "new_name": newName}
	reply := must(s.remote.Call(s.ctx, "code_propose", request))
	expect(string(reply.Result), `"verdict":"clean"`)
}

type wireEdit struct {
	Range struct{ Start, End struct{ Line, Character int } }
}

// renameAndCheck asks for a rename, and for the diagnostics of each file before and after it.
func (c *bare) renameAndCheck(path, name, newName string) (files int) {
	request := c.at(path, name)
	request["newName"] = newName
	var reply struct {
		DocumentChanges []struct {
			TextDocument struct{ URI string }
			Edits        []wireEdit
		}
	}
	check(json.Unmarshal([]byte(c.call("textDocument/rename", request)), &reply))
	edits := map[string][]wireEdit{}
	var paths []string
	for _, change := range reply.DocumentChanges {
		path, _ := root.FromURI(change.TextDocument.URI)
		if edits[path] == nil {
			paths = append(paths, path)
		}
		edits[path] = append(edits[path], change.Edits...)
	}
	pass := func(content func(path string) string) {
		for _, path := range paths {
			c.send(path, content(path))
		}
		for _, path := range paths {
			expect(c.pull(path), `"items"`)
		}
	}
	pass(func(path string) string {
		lines := strings.Split(read(path), "\n")
		for _, edit := range slices.Backward(edits[path]) {
			line := &lines[edit.Range.Start.Line] // these lines are ASCII
			*line = (*line)[:edit.Range.Start.Character] + newName + (*line)[edit.Range.End.Character:]
		}
		return strings.Join(lines, "\n")
	})
	pass(read)
	return len(paths)
}

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/root"
)

const warmUpRenames, timedRenames = 1, 10

var renamed = declared{name: "InstallationError", file: "exceptions.py"}

func (b *bench) rename() {
	b.group = "Verified rename, " + medium.name
	dir := b.copyOf(medium)
	path := filepath.Join(dir, renamed.path())
	client, s := b.bare(b.launchFor(dir, path)), b.sidecar().open(dir, nil)
	var floor, ours sample
	files := 0
	inTurns(warmUpRenames+timedRenames, func(round int) {
		floor.time(func() { files = client.renameAndCheck(path, renamed.name, fmt.Sprint("Failure", round)) })
	}, func(round int) {
		ours.time(func() {
			reply := must(
				s.remote.Call(
					b.ctx,
					"code_propose",
					object{"action": "rename", "path": path, "symbol": renamed.name, "new_name": fmt.Sprint("Failure", round)},
				),
			)
			if !strings.Contains(string(reply.Result), `"verdict":"clean"`) {
				panic("the rename is not clean: " + reply.Text)
			}
		})
	})
	title := fmt.Sprintf("%d files", files)
	b.add(title, "ms", ours[warmUpRenames:], times(1.3, "floor", floor[warmUpRenames:]))
	b.add(title+", the first of a session", "ms", ours[:1], target{rival: "floor", theirs: floor[:1]})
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

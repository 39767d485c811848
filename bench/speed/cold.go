package main

import (
	"path/filepath"
	"time"
)

const coldRounds = 7

// thinking is a short time between an agent's read of a file and its first edit.
const thinking = 4 * time.Second

func (b *bench) coldStarts() {
	b.group = "Cold start to first verdict"
	b.coldStart(medium, "pip/_internal/utils/hashes.py", "\nplanted_name\n")
	b.coldStart(typeScript, "v4/core/errors.ts", "\nvoid planted_name;\n")
}

func (b *bench) coldStart(project supply, file, plant string) {
	dir := b.copyOf(project)
	path := filepath.Join(dir, file)
	clean, l := read(path), b.launchFor(dir, path)
	write(path, clean+plant)
	var floor, overHTTP, fromShell, afterTouch sample
	rival := func(work func()) func(int) { return func(int) { b.scoped(work) } }
	inTurns(coldRounds, rival(func() {
		floor.time(func() {
			client := b.bare(l)
			client.send(path, clean+plant)
			expect(client.pull(path), "planted_name")
		})
	}), rival(func() {
		s := b.sidecar().open(dir, nil)
		overHTTP.time(func() { expect(s.diagnostics(path), "planted_name") })
	}), rival(func() {
		run := b.shell(dir)
		fromShell.time(func() { expect(run("check", path), "planted_name") })
	}), rival(func() {
		write(path, clean)
		s := b.sidecar().open(dir, object{"post_edit_wait_ms": 2000})
		s.post("touched", object{"paths": []string{path}})
		time.Sleep(thinking)
		write(path, clean+plant)
		afterTouch.time(func() { expect(s.diagnostics(path), "planted_name") })
	}))
	allowed := times(1.1, "floor", floor)
	b.add(project.name+": diagnostics", "ms", overHTTP, allowed)
	b.add(project.name+": codeintel check, no sidecar yet", "ms", fromShell, allowed)
	b.add(project.name+": first edit, 4 s after a read", "ms", afterTouch, allowed)
}

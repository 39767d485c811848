package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

const warmUpEdits, timedEdits = 20, 40

// subject is a made-up file of some length.
type subject struct {
	title, file string
	lines       int
	unit, last  string // five lines that take a number; a line that takes the planted name
}

func (s subject) content(planted string) string {
	var content strings.Builder
	for i := range s.lines / 5 {
		fmt.Fprintf(&content, s.unit, i)
	}
	return content.String() + fmt.Sprintf(s.last, planted)
}

func pythonSubject(lines int) subject {
	return subject{
		title: fmt.Sprintf("Python, %d lines", lines), file: "subject.py", lines: lines, last: "total = %s\n",
		unit: "def part%d(width: int, height: int) -> int:\n    area = width * height\n    return area + 1\n\n\n",
	}
}

func typeScriptSubject(lines int) subject {
	return subject{
		title: fmt.Sprintf("TypeScript, %d lines", lines),
		file:  "subject.ts",
		lines: lines,
		last:  "void %s;\n",
		unit: "export function part%d(values: number[], limit: number): string {\n  const kept = values.filter((v) => v < limit);\n" +
			"  return String(kept.length);\n}\n\n",
	}
}

func (b *bench) projectOf(s subject) (dir, path string) {
	dir = b.folder()
	if isTypeScript(s.file) {
		write(dir+"/tsconfig.json", `{"compilerOptions": {"strict": true, "lib": ["es2022"]}}`)
	}
	path = filepath.Join(dir, s.file)
	write(path, s.content("1"))
	return dir, path
}

func (b *bench) verdicts() {
	b.group = "Warm edit to verdict"
	for _, s := range []subject{pythonSubject(30), pythonSubject(1000), typeScriptSubject(30), typeScriptSubject(1000)} {
		b.scoped(func() { b.verdictOn(s) })
	}
}

// verdictOn gives each way a folder and a server of its own. Each edit plants a new error.
func (b *bench) verdictOn(s subject) {
	var ways []func(int)
	way := func(ask func(content, planted string) string) *sample {
		taken := &sample{}
		ways = append(ways, func(round int) {
			planted := fmt.Sprintf("planted_%d_", round)
			if content := s.content(planted); round < warmUpEdits {
				ask(content, planted)
			} else {
				taken.time(func() { expect(ask(content, planted), planted) })
			}
		})
		return taken
	}
	onDisk := func(path string, ask func(path string) string) *sample {
		ask(path)
		return way(func(content, _ string) string {
			write(path, content)
			return ask(path)
		})
	}

	floorDir, floorPath := b.projectOf(s)
	l := b.launchFor(floorDir, floorPath)
	puller := b.bare(l)
	floor := way(func(content, _ string) string {
		puller.send(floorPath, content)
		return puller.pull(floorPath)
	})
	var pushed *sample
	l.push = s == pythonSubject(30)
	if l.push {
		listener := b.bare(l)
		pushed = way(func(content, planted string) string {
			listener.send(floorPath, content)
			return listener.awaitPush(planted)
		})
	}
	host, patient := b.sidecar(), object{"post_edit_wait_ms": 2000}
	dir, askedPath := b.projectOf(s)
	asker := host.open(dir, patient)
	asked := onDisk(askedPath, asker.diagnostics)
	dir, path := b.projectOf(s)
	saved := onDisk(path, host.open(dir, patient).saved)
	dir, path = b.projectOf(s)
	run := b.shell(dir)
	checked := onDisk(path, func(path string) string { return run("check", path) })
	inTurns(warmUpEdits+timedEdits, ways...)

	var unchanged sample
	for range timedEdits {
		unchanged.time(func() { expect(asker.diagnostics(askedPath), "planted_") })
	}
	allowed := times(1.15, "floor", *floor).and(3)
	b.add(s.title+": diagnostics", "ms", *asked, allowed)
	b.add(s.title+": saved", "ms", *saved, allowed)
	b.add(s.title+": codeintel check", "ms", *checked, allowed.and(20))
	b.add(s.title+": nothing changed", "ms", unchanged, under(2))
	if l.push {
		b.note("Waiting for Pyright's push takes %s ms on the small file.", pushed)
	}
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/text"
)

// oneLine measures a bundle of one line at the limit of a source file, beside one of an eighth of that size.
func (b *bench) oneLine() {
	b.group = "One line of 2 MiB"
	const factor = 8
	commands := []struct{ line, answer string }{
		{"check bundle.js", "bundle.js: "},
		{"symbols bundle.js", "function a1"},
		{"refs shared", "bundle.js:1:"},
		{"rename shared common", "checked: meaning, unseen_uses, diagnostics"},
		{"search shared", "other.js"},
	}
	type cost struct{ own, whole sample }
	costs := map[int][]cost{}
	for _, size := range []int{text.MaxFileBytes / factor, text.MaxFileBytes} {
		costs[size] = make([]cost, len(commands))
		b.scoped(func() {
			dir := b.folder()
			write(filepath.Join(dir, "bundle.js"), bundle(size))
			write(filepath.Join(dir, "other.js"), "// Nothing here is shared.\nexport const other = 1\n")
			write(filepath.Join(dir, "package.json"), `{"devDependencies": {"typescript": "7"}}`)
			home := b.folder()
			check(os.Mkdir(home+"/codeintel", 0o700))
			write(home+"/codeintel/config.yaml", "verify_wait_ms: 900000\n")
			run := b.shellIn(dir, home)
			run("check", "other.js")
			pid := sidecarOf(home)
			for i, command := range commands {
				own, whole := cpuMilliseconds(pid)
				expect(run(strings.Fields(command.line)...), command.answer)
				ownAfter, wholeAfter := cpuMilliseconds(pid)
				costs[size][i] = cost{sample{ownAfter - own}, sample{wholeAfter - whole}}
			}
		})
	}
	for i, command := range commands {
		name, _, _ := strings.Cut(command.line, " ")
		small, big := costs[text.MaxFileBytes/factor][i], costs[text.MaxFileBytes][i]
		b.add(name+": our CPU", "ms", big.own, times(1.5*factor, "256 KiB", small.own).and(100))
		b.add(name+": CPU with servers and parsers", "ms", big.whole, times(1.5*factor, "256 KiB", small.whole).and(100))
	}
}

// bundle is a line of at most size bytes. Its symbols, uses of one name and errors all grow with it.
func bundle(size int) string {
	var line strings.Builder
	line.WriteString("export function shared(t){return t}")
	for i := 0; ; i++ {
		part := fmt.Sprintf(`function a%d(t){var total=t.total,sign="€";return total+sign+%d}`, i, i)
		if i%10 == 0 {
			part = fmt.Sprintf(`function a%d(t){return shared(t)+"shared"}`, i)
		}
		if i%100 == 0 {
			part += fmt.Sprintf("var b%d=;", i)
		}
		if line.Len()+len(part) >= size {
			return line.String() + "\n"
		}
		line.WriteString(part)
	}
}

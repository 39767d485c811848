package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// scaled is the figures of one size of project.
type scaled struct {
	cost
	restart, search, firstVerdict, verdict, firstSymbol, symbol sample
}

func (b *bench) scaling() {
	b.group = "Ten copies of " + medium.name
	var one, ten scaled
	small, big := b.copies(1), b.copies(10)
	inTurns(
		3,
		func(int) { b.scoped(func() { small.measure(&one) }) },
		func(int) { b.scoped(func() { big.measure(&ten) }) },
	)
	for _, row := range []struct {
		work, unit string
		one, ten   sample
	}{
		{"Cold index: CPU", "s", one.cpu, ten.cpu},
		{"Cold index: peak memory", "MB", one.memory, ten.memory},
		{"Restart to first search", "ms", one.restart, ten.restart},
		{"Warm search", "ms", one.search, ten.search},
		{"First verdict", "ms", one.firstVerdict, ten.firstVerdict},
		{"Warm edit to verdict", "ms", one.verdict, ten.verdict},
		{"First symbol by name", "ms", one.firstSymbol, ten.firstSymbol},
		{"Warm symbol by name", "ms", one.symbol, ten.symbol},
	} {
		b.add(row.work, row.unit, row.ten, times(12, "one copy", row.one))
	}
}

// copies makes each file unique, since the index does the work for one content only once.
func (b *bench) copies(count int) indexed {
	dir := b.copyOf(medium)
	for i := 1; i < count; i++ {
		copied := filepath.Join(dir, fmt.Sprint("pip", i))
		check(os.CopyFS(copied, os.DirFS(dir+"/pip")))
		files, _ := sources(copied)
		for _, file := range files {
			write(file.path, fmt.Sprintf("%s# copy %d\n", read(file.path), i))
		}
	}
	return b.indexed(dir, b.embedding())
}

func (x indexed) measure(into *scaled) {
	x.build(&into.cost)
	_, restarted := x.restarts()
	into.restart = append(into.restart, restarted...)
	s := x.serve()
	s.search(questions[0])
	for _, question := range questions {
		into.search.time(func() { s.search(question) })
	}
	s.stop()

	editor, edited := x.sidecar().open(x.dir, nil), pythonSubject(30)
	path := filepath.Join(x.dir, edited.file)
	for round := range 1 + timedEdits/2 {
		planted, taken := fmt.Sprintf("planted_%d_", round), &into.verdict
		if round == 0 {
			taken = &into.firstVerdict
		}
		write(path, edited.content(planted))
		taken.time(func() { expect(editor.diagnostics(path), planted) })
	}
	for i, d := range names {
		taken := &into.symbol
		if i == 0 {
			taken = &into.firstSymbol
		}
		taken.time(func() {
			expect(editor.post("tools/code_intel", object{"operation": "symbol", "symbol": d.name, "limit": 100}), d.path())
		})
	}
}

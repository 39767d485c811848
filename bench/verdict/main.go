// Command verdict times an edit's way to its diagnostics, beside a bare client on
// the same server. Each edit plants a new error, which the answer must name.
//
//	go run ./bench/verdict -binary bin/codeintel
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	binary = flag.String("binary", "bin/codeintel", "the program to measure")
	rounds = flag.Int("rounds", 60, "timed edits for each way")
	warmUp = flag.Int("warm-up", 20, "edits before those")
	only   = flag.String("only", "", "measure only the subjects whose title holds this")
)

// subject is one file to edit.
type subject struct {
	title, file, languageID string
	lines                   int
	unit, last              string // five lines that take a number; a line that takes the planted name
	manifests               map[string]string
	initialization          object
}

func (s subject) content(planted string) string {
	var content strings.Builder
	for i := range s.lines / 5 {
		fmt.Fprintf(&content, s.unit, i)
	}
	return content.String() + fmt.Sprintf(s.last, planted)
}

func subjects() (all []subject) {
	for _, lines := range []int{30, 1000} {
		all = append(all, subject{
			title: fmt.Sprintf("Python, %d lines", lines), file: "subject.py", languageID: "python", lines: lines, last: "total = %s\n",
			unit: "def part%d(width: int, height: int) -> int:\n    area = width * height\n    return area + 1\n\n\n",
		}, subject{
			title: fmt.Sprintf("TypeScript 5.9, %d lines", lines), file: "subject.ts", languageID: "typescript", lines: lines, last: "void %s;\n",
			unit: "export function part%d(values: number[], limit: number): string {\n  const kept = values.filter((v) => v < limit);\n" +
				"  return String(kept.length);\n}\n\n",
			manifests: map[string]string{"tsconfig.json": `{"compilerOptions": {"strict": true, "lib": ["es2022"]}}`}, initialization: object{},
		})
	}
	// Pyright solves these overloads and protocols afresh after every edit.
	generic := all[0]
	generic.title, generic.last = "Python, generic, 30 lines", "print(%s)\n"
	generic.unit = "def part%d(values: list[int], limit: int) -> str:\n    kept = [v for v in values if v < limit]\n    return str(sum(kept))\n\n\n"
	return slices.DeleteFunc(append(all, generic), func(s subject) bool { return !strings.Contains(s.title, *only) })
}

// way gets the diagnostics of a text that holds the planted name.
type way struct {
	title string
	ask   func(ctx context.Context, content, planted string) (string, error)
	times []time.Duration
}

func (w *way) quantile(q float64) float64 {
	slices.Sort(w.times)
	return float64(w.times[int(q*float64(len(w.times)-1))].Microseconds()) / 1000
}

func main() {
	flag.Parse()
	for _, s := range subjects() {
		if err := measure(s); err != nil {
			log.Fatalf("%s: %v", s.title, err)
		}
	}
}

func measure(s subject) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	base, err := os.MkdirTemp("", "verdict-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(base) }()
	if base, err = filepath.EvalSymlinks(base); err != nil {
		return err
	}
	b := &bench{subject: s, base: base}
	defer b.stop()
	ways, err := b.ways(ctx)
	if err != nil {
		return err
	}
	for round := range *warmUp + *rounds {
		for i := range ways {
			w := ways[(i+round)%len(ways)] // no way always follows the same other
			planted := fmt.Sprintf("planted_%d_", round)
			content, start := s.content(planted), time.Now()
			answer, err := w.ask(ctx, content, planted)
			if took := time.Since(start); round >= *warmUp {
				w.times = append(w.times, took)
			}
			if err != nil || round >= *warmUp && !strings.Contains(answer, planted) {
				return fmt.Errorf("%s missed the error: %v %s", w.title, err, answer) //nolint:errorlint // err may be nil
			}
		}
	}
	unchanged, err := b.unchanged(ctx)
	if err != nil {
		return err
	}
	floor := ways[0].quantile(0.5)
	fmt.Printf("%s (target for HTTP: %.1f ms)\n", s.title, 1.15*floor+3)
	for _, w := range append(ways, unchanged) {
		fmt.Printf("  %-24s median %7.1f ms   p95 %7.1f ms   %6.2f x the floor\n", w.title, w.quantile(0.5), w.quantile(0.95), w.quantile(0.5)/floor)
	}
	return nil
}

package rust

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/root"
	"codeintel/lang"
)

var _ lang.TestRunners = Language{}

// PlanTests takes cargo test. It builds in the project's target folder only if there is one already.
func (Language) PlanTests(_ context.Context, c lang.TestCall) (*lang.TestPlan, error) {
	at := slices.Index(c.Words, "test")
	if c.Name() != "cargo" || at < 0 || at > 2 { // a toolchain may come between
		return nil, nil
	}
	program, err := c.Executable()
	if err != nil {
		return nil, err
	}
	top := c.View.Root.String()
	env := c.Env.With("CARGO_TERM_COLOR", "never").With("CARGO_TERM_QUIET", "false").Without("RUST_TEST_NOCAPTURE")
	if _, built := root.Nearest(c.Dir, top, "target/CACHEDIR.TAG"); !built {
		env = env.With("CARGO_TARGET_DIR", filepath.Join(c.Builds, "cargo"))
	}
	words := slices.DeleteFunc(slices.Concat(c.Words[at+1:], c.Targets), func(word string) bool {
		return slices.Contains([]string{"-q", "--quiet", "--nocapture", "--no-capture", "--no-fail-fast"}, word)
	})
	reader := &testReader{}
	for dir := c.Dir; root.Under(top, dir) && dir != "/"; dir = filepath.Dir(dir) {
		reader.folders = append(reader.folders, dir) // paths start at the workspace
	}
	return &lang.TestPlan{
		Steps: [][]string{slices.Concat([]string{program}, c.Words[1:at+1], []string{"--no-fail-fast"}, words)},
		Env:   env, Reader: reader, MayBeEmpty: c.Chosen && slices.Contains(c.Targets, "--doc"),
	}, nil
}

// testReader reads the text of the standard harness, whose JSON is not stable.
type testReader struct {
	folders []string
	report  lang.TestReport

	unit    string // the test binary at work; "" between two
	numbers map[string]int
	names   map[string]int // where its results are, by the harness's names
	failure *lang.TestResult
}

var (
	binaryLine  = lazy.MustCompile(`^\s+(?:Running (?:unittests )?(.+?) \(.*/(.+?)-[0-9a-f]+\)|(Doc-tests) (\S+))$`)
	resultLine  = lazy.MustCompile(`^test (.+) \.\.\. (ok|FAILED|ignored)`)
	sectionLine = lazy.MustCompile(`^---- (.+) stdout ----$`)
	exampleLine = lazy.MustCompile(` \(line \d+\)`)
	panicHeader = lazy.MustCompile(
		`(?s)^.*thread '[^\n]*panicked at [^\n]*:\n|\n(note: run with|stack backtrace:).*$`)
	outcomes = map[string]lang.Outcome{"ok": lang.Passed, "FAILED": lang.Failed, "ignored": lang.Skipped}
)

const maxFailureOutput = 32 << 10

// Line implements lang.TestReader.
func (r *testReader) Line(line string) string {
	bare := strings.TrimRight(line, "\r\n")
	binary, result, section := binaryLine.FindStringSubmatch(bare), resultLine.FindStringSubmatch(bare),
		sectionLine.FindStringSubmatch(bare)
	switch {
	case binary != nil:
		if r.unit != "" {
			r.report.CutShort = r.unit + " ended without a summary"
		}
		r.unit = binary[2] + binary[4] + " " + binary[1] + binary[3]
		r.report.Begun, r.failure, r.numbers, r.names = true, nil, map[string]int{}, map[string]int{}
	case r.unit == "":
	case strings.HasPrefix(bare, "test result: "):
		r.unit, r.failure = "", nil
	case section != nil:
		r.failure = nil
		if at, known := r.names[section[1]]; known {
			r.failure = &r.report.Results[at]
		}
	case bare == "failures:":
		r.failure = nil
	case r.failure != nil && len(r.failure.Message) < maxFailureOutput:
		r.failure.Message += line
	case result != nil && r.failure == nil:
		r.add(result[1], outcomes[result[2]])
	}
	return line
}

// add names an example by its place among its item's, since an edit moves its line.
func (r *testReader) add(name string, outcome lang.Outcome) {
	r.names[strings.TrimSuffix(name, " - should panic")] = len(r.report.Results)
	id := r.unit + " " + exampleLine.ReplaceAllString(name, "")
	r.numbers[id]++
	if r.numbers[id] > 1 {
		id = fmt.Sprintf("%s (%d)", id, r.numbers[id])
	}
	r.report.Results = append(r.report.Results, lang.TestResult{ID: id, Unit: r.unit, Outcome: outcome})
}

// Report implements lang.TestReader.
func (r *testReader) Report() lang.TestReport {
	report := r.report
	report.Finished, report.Running = report.Begun && r.unit == "", r.unit
	report.Results = slices.Clone(report.Results)
	for i, result := range report.Results {
		report.Results[i].Frames = lang.FramesIn(result.Message, r.folders...)
		report.Results[i].Message = strings.TrimSpace(panicHeader.ReplaceAllString(result.Message, ""))
	}
	return report
}

package cpp

import (
	"bytes"
	"context"
	"debug/dwarf"
	"debug/elf"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/lang"
)

var _ lang.Commands = Language{}

// listedTest is what ctest says of a test.
type listedTest struct {
	Name       string
	Command    []string
	Properties []struct {
		Name  string
		Value json.RawMessage
	}
}

func propertyOf[T any](test listedTest, name string) (value T) {
	for _, property := range test.Properties {
		if property.Name == name {
			_ = json.Unmarshal(property.Value, &value) // one of another shape counts as unset
		}
	}
	return value
}

// CommandNames implements lang.Commands.
func (Language) CommandNames() []string { return []string{"ctest"} }

// ReadCommand makes one of the tests that ctest would run the program. Like ctest, it builds nothing.
func (Language) ReadCommand(ctx context.Context, c lang.Command) (*lang.Launch, error) {
	if c.Name() != "ctest" {
		return nil, nil
	}
	tests, err := listTests(ctx, c)
	if err != nil {
		return nil, err
	}
	var failed []string
	if len(tests) > 1 {
		failed, err = failingTests(ctx, c)
		if err != nil {
			return nil, err
		}
	}
	var choices []lang.TestProgram
	holdsStop := map[string]bool{} // many tests share a program
	for _, test := range tests {
		program := test.Command[0]
		if _, known := holdsStop[program]; !known {
			holdsStop[program] = len(c.Stops) > 0 && compiledFrom(program, c.Stops)
		}
		choices = append(choices, lang.TestProgram{
			Name: test.Name, HoldsStop: holdsStop[program], Tried: true, Failed: slices.Contains(failed, test.Name),
		})
	}
	chosen, note := lang.ChooseTestProgram(choices, "test")
	test := tests[slices.Index(choices, chosen)]
	launch := &lang.Launch{
		Program: test.Command[0], Args: test.Command[1:], Note: note,
		Dir: propertyOf[string](test, "WORKING_DIRECTORY"), Env: map[string]string{},
	}
	for _, entry := range propertyOf[[]string](test, "ENVIRONMENT") {
		name, value, _ := strings.Cut(entry, "=")
		launch.Env[name] = value
	}
	return launch, nil
}

// listTests returns at least one test, and each has a command.
func listTests(ctx context.Context, c lang.Command) ([]listedTest, error) {
	printed, err := c.Output(ctx, slices.Concat(c.Words[1:], []string{"--show-only=json-v1"})...)
	if err != nil {
		return nil, model.Problemf(dap.LaunchFailed, "the tests could not be listed: %v", err)
	}
	var listing struct{ Tests []listedTest }
	_ = json.Unmarshal(printed[max(0, bytes.IndexByte(printed, '{')):], &listing) // --test-dir may print a line first
	tests := slices.DeleteFunc(listing.Tests, func(test listedTest) bool { return propertyOf[bool](test, "DISABLED") })
	if len(tests) == 0 {
		return nil, model.Problemf(model.NotFound,
			"ctest finds no test here; give the build folder with --test-dir, and check -R")
	}
	if i := slices.IndexFunc(tests, func(test listedTest) bool { return len(test.Command) == 0 }); i >= 0 {
		return nil, model.Problemf(model.NotFound, "the test %s has no program yet; build the project", tests[i].Name)
	}
	return tests, nil
}

// failingTests runs the command without a debugger.
func failingTests(ctx context.Context, c lang.Command) (failed []string, err error) {
	dir, err := os.MkdirTemp("", "codeintel-ctest-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "report.xml")
	_, failure := c.Output(ctx, slices.Concat(c.Words[1:], []string{"--output-junit", path})...)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, model.Problemf(dap.LaunchFailed, "ctest left no report (%v); choose one test with -R", failure)
	}
	var report struct {
		Cases []struct {
			Name   string `xml:"name,attr"`
			Status string `xml:"status,attr"`
		} `xml:"testcase"`
	}
	if err := xml.Unmarshal(content, &report); err != nil {
		return nil, model.Problemf(dap.LaunchFailed, "ctest's report is damaged (%v); choose one test with -R", err)
	}
	for _, test := range report.Cases {
		if test.Status == "fail" {
			failed = append(failed, test.Name)
		}
	}
	return failed, nil
}

// compiledFrom reports whether a program's debug information names one of some source files.
func compiledFrom(program string, sources []string) bool {
	file, err := elf.Open(program)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	data, err := file.DWARF()
	if err != nil {
		return false
	}
	isSource := func(f *dwarf.LineFile) bool { return f != nil && slices.Contains(sources, filepath.Clean(f.Name)) }
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		if unit == nil || err != nil {
			return false
		}
		if lines, _ := data.LineReader(unit); lines != nil && slices.ContainsFunc(lines.Files(), isSource) {
			return true
		}
	}
}

// Command quiet measures a first check of a Python project that has no settings for the checker:
// how much it says about working code, and how many seeded faults it still calls errors.
// It edits the project and restores it, so give it a copy.
//
//	go run ./bench/quiet -binary bin/codeintel -faults 40 DIR
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/navigate"
	"codeintel/internal/model"
)

var (
	binary = flag.String("binary", "bin/codeintel", "the program to measure")
	count  = flag.Int("faults", 40, "how many faults to seed")
	seed   = flag.Uint64("seed", 1, "picks the faults")
)

// project is a folder, and the program that checks it.
type project struct{ dir, program string }

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: quiet [flags] DIR")
	}
	program, err := filepath.Abs(*binary)
	if err == nil {
		err = project{flag.Arg(0), program}.measure()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (p project) measure() error {
	sources, lines, err := p.sources()
	if err != nil {
		return err
	}
	text := p.run("check")
	var whole navigate.FolderReport
	if err := p.check(".", &whole); err != nil {
		return err
	}
	fmt.Printf("%d lines; %d bytes of text; %d errors, %d warnings\n", lines, len(text), whole.Errors, whole.Warnings)

	before := map[string][]model.Diagnostic{}
	for _, report := range whole.Reports {
		before[report.File] = report.Diagnostics
		printErrors(report)
	}

	faults, severities := draw(sources), map[model.Severity]int{}
	for _, s := range sources {
		after, err := p.try(s, faults)
		if err != nil {
			return err
		}
		for _, f := range faults {
			if f.path != s.path {
				continue
			}
			severity := worstAdded(f.line, before[s.path], after)
			severities[severity]++
			if severity != model.Error {
				fmt.Printf("  %s at %s:%d is %s\n", f.kind, f.path, f.line, severity)
			}
		}
	}
	fmt.Println("seeded faults:", severities)
	return nil
}

// printErrors is for a reader to tell the true from the false.
func printErrors(report model.Report) {
	for _, d := range report.Diagnostics {
		if d.Severity == model.Error {
			message, _, _ := strings.Cut(d.Message, "\n")
			fmt.Printf("  %s:%d: %s\n", report.File, d.Line, message)
		}
	}
}

// try plants all of one file's faults, if it has any, and returns its findings.
func (p project) try(s source, faults []fault) (found []model.Diagnostic, err error) {
	path, seeded := filepath.Join(p.dir, s.path), s.seeded(faults)
	if seeded == s.text {
		return nil, nil
	}
	if err := os.WriteFile(path, []byte(seeded), 0o600); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.WriteFile(path, []byte(s.text), 0o600)) }()
	var report model.Report
	err = p.check(s.path, &report)
	return report.Diagnostics, err
}

// worstAdded is the highest severity among a line's new findings. One may take the place of an old one.
func worstAdded(line int, before, after []model.Diagnostic) model.Severity {
	added := map[model.Severity]bool{}
	for _, d := range after {
		isSame := func(old model.Diagnostic) bool { return old.Line == line && old.Message == d.Message }
		if d.Line == line && !slices.ContainsFunc(before, isSame) {
			added[d.Severity] = true
		}
	}
	for _, severity := range model.Severities {
		if added[severity] {
			return severity
		}
	}
	return "unseen"
}

func (p project) check(path string, report any) error {
	output := p.run("check", "--json", path)
	if err := json.Unmarshal(output, report); err != nil {
		return fmt.Errorf("%w in %.300s", err, output)
	}
	return nil
}

func (p project) run(args ...string) []byte {
	command := exec.Command(p.program, args...)
	command.Dir = p.dir
	output, _ := command.Output() // errors found is a failing status
	return output
}

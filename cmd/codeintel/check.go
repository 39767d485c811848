package main

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/navigate"
	"codeintel/core/present"
	"codeintel/core/symbols"
	"codeintel/internal/model"
)

func init() { register(checkCommand) }

// everything is a page large enough for any answer that a person would read.
var everything = navigate.Page{Limit: 100_000}

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check [PATH…]", GroupID: groupCode,
		Short: "Print the errors and warnings of files or folders",
		Long: `Print the errors and warnings of files or folders; with no path, of the current folder.

Exit status: 0 no errors, 1 errors found, 2 something could not be checked.
With --json, each path gives one line.`,
		RunE: func(command *cobra.Command, paths []string) error {
			p, err := openProject(command.Context())
			if err != nil {
				return err
			}
			if len(paths) == 0 {
				paths = []string{p.defaultFolder()}
			}
			var worst exitCode
			for _, path := range paths {
				worst = max(worst, p.check(command.Context(), path))
			}
			if worst == 0 {
				return nil
			}
			return worst
		},
	}
}

func (p *project) defaultFolder() string {
	if global.root != "" {
		return p.Root
	}
	return p.cwd
}

func (p *project) check(ctx context.Context, path string) exitCode {
	arguments := core.InspectArguments{Action: "diagnostics", Target: symbols.Target{Path: p.absolute(path)}, Page: everything}
	var folder navigate.FolderReport
	reply, err := p.ask(ctx, "code_inspect", arguments, &folder)
	if err != nil {
		reportFailure(err)
		return exitUnknown
	}
	switch {
	case global.json:
		show(reply)
	case folder.Reports != nil:
		printFolder(folder)
	default:
		var report model.Report
		_ = json.Unmarshal(reply.Result, &report) // it has just decoded as the wider type
		printFindings(report.Diagnostics)
		report.File, report.Diagnostics, report.Old = displayPath(report.File), nil, nil
		warn("%s", navigate.FileReport{Report: report}.Text())
	}
	switch {
	case folder.Status != model.Current:
		return exitUnknown
	case folder.Errors > 0:
		return exitFound
	}
	return 0
}

func printFindings(found []model.Diagnostic) {
	for _, d := range found {
		say("%s: %s", place(d.Location), present.Finding(d))
	}
}

func printFolder(folder navigate.FolderReport) {
	for _, report := range folder.Reports {
		printFindings(report.Diagnostics)
	}
	folder.File, folder.Reports = displayPath(folder.File), nil
	warn("%s", folder.Text())
}

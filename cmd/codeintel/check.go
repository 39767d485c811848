package main

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/feedback"
	"codeintel/core/navigate"
	"codeintel/core/present"
	"codeintel/core/symbols"
	"codeintel/httpapi"
	"codeintel/internal/model"
)

func init() { register(checkCommand) }

// everything is a page large enough for any answer that a person would read.
var everything = navigate.Page{Limit: 100_000}

func checkCommand() *cobra.Command {
	var since, format string
	var asSARIF, all bool
	command := &cobra.Command{
		Use: "check [PATH…]", GroupID: groupCode,
		Short: "Print the errors and warnings of files or folders",
		Long: `Print the errors and warnings of files or folders; with no path, of the current folder.

Exit status: 0 no errors, 1 errors found, 2 something could not be checked.
With --json, each path gives one line.`,
		Example: "  codeintel check src/app.py\n  codeintel check --since origin/main --sarif",
		RunE: func(command *cobra.Command, paths []string) error {
			if format != "text" && format != "json" && format != "sarif" {
				return model.Problemf(model.InvalidArgument, "there is no format %q; use text, json or sarif", format)
			}
			asSARIF = asSARIF || format == "sarif"
			global.json = (global.json || format == "json") && !asSARIF
			p, err := openProject(command.Context())
			if err != nil {
				return err
			}
			if len(paths) == 0 {
				paths = []string{p.defaultFolder(since)}
			}
			return p.checkAll(command.Context(), paths, since, asSARIF, all || since != "")
		},
	}
	command.Flags().
		StringVar(&since, "since", "", "only what changes since this git `revision` have introduced, in any file")
	command.Flags().StringVar(&format, "format", "text", "text, json or sarif")
	command.Flags().BoolVar(&asSARIF, "sarif", false, "the same as --format sarif")
	command.Flags().BoolVar(&all, "all", false, "print every finding, where there are many")
	return command
}

func (p *project) defaultFolder(since string) string {
	if global.root != "" || since != "" {
		return p.Root
	}
	return p.cwd
}

// outcome is what a check of one path found.
type outcome struct {
	findings []model.Diagnostic
	summary  string
	// whole: everything that was asked about has a current verdict.
	whole bool
}

func (p *project) checkAll(ctx context.Context, paths []string, since string, asSARIF, all bool) error {
	var found []model.Diagnostic
	var unchecked []string
	for _, path := range paths {
		arguments := core.InspectArguments{
			Action: "diagnostics",
			Target: symbols.Target{Path: p.absolute(path)},
			Since:  since,
			Page:   everything,
		}
		reply, err := p.ask(ctx, "code_inspect", arguments, nil)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			reportFailure(err)
			unchecked = append(unchecked, err.Error())
			continue
		}
		checked := outcomeOf(reply, since)
		if found = append(found, checked.findings...); !checked.whole {
			unchecked = append(unchecked, checked.summary)
		}
		if global.json {
			show(reply)
			continue
		}
		if !asSARIF {
			for _, line := range findingLines(checked.findings, all, len(paths)) {
				say("%s", line)
			}
		}
		warn("%s", checked.summary)
	}
	if asSARIF {
		emitLine(string(core.Encode(sarif(p.Root, found, unchecked))))
	}
	switch errors, _ := model.Count(found); {
	case len(unchecked) > 0:
		return exitUnknown
	case errors > 0:
		return exitFound
	}
	return nil
}

// outcomeOf reads a result that this same program encoded. One that it cannot read has no status, so is not whole.
func outcomeOf(reply httpapi.Both, since string) (checked outcome) {
	if since != "" {
		var news feedback.Feedback
		_ = json.Unmarshal(reply.Result, &news)
		var lines present.Lines
		lines.Add(
			"since %s: %s introduced, %s fixed; %s checked",
			since,
			present.Totals(
				news.Errors,
				news.Warnings,
			),
			present.Count(news.Resolved, "error"),
			present.Count(news.CheckedCount, "file"),
		)
		news.AddCaveats(&lines)
		return outcome{news.Introduced, lines.String(), news.Complete}
	}
	var folder navigate.FolderReport
	if _ = json.Unmarshal(reply.Result, &folder); folder.Reports != nil {
		for _, report := range folder.Reports {
			checked.findings = append(checked.findings, report.Diagnostics...)
		}
		folder.File, folder.Reports = displayPath(folder.File), nil
		return outcome{checked.findings, folder.Text(), folder.Complete}
	}
	var report navigate.FileReport
	_ = json.Unmarshal(reply.Result, &report)
	checked.findings, checked.whole = report.Diagnostics, report.Status == model.Current
	report.File, report.Diagnostics, report.Old = displayPath(cmp.Or(report.File, report.Path)), nil, nil
	checked.summary = report.Text()
	return checked
}

package core

import (
	"cmp"
	"context"
	"slices"

	"codeintel/core/access"
	"codeintel/core/debug"
	"codeintel/core/present"
	"codeintel/core/refactor"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
)

// problemsListed bounds the findings that Problems lists in all.
const problemsListed = 500

// Problems is what is known to be wrong in a project, whoever's check found it.
type Problems struct {
	// Reports are worst first. Where there is no verdict now, their counts are those of the old findings.
	Reports  []model.Report `json:"reports"`
	Errors   int            `json:"errors"`
	Warnings int            `json:"warnings"`
	// Unconfirmed counts the reports that are not current.
	Unconfirmed int `json:"unconfirmed"`
	// Full: no more reports are kept, so the project may have further findings.
	Full bool `json:"full"`
}

// Text implements Result.
func (p Problems) Text() string {
	return present.Totals(p.Errors, p.Warnings) + " in " + present.Count(len(p.Reports), "file")
}

// ShowProblems serves a person's view of a project. It follows the project from now on, and
// starts the checks of the files that have changed or whose reports are stale.
func ShowProblems(ctx context.Context, c *session.Context) Reply {
	return Run(ctx, c, access.Semantic, func(ctx context.Context) (Result, error) {
		w, err := c.Workspace(ctx)
		if err != nil {
			return nil, err
		}
		return problemsOf(w.Servers.Renew(ctx)), nil
	})
}

func problemsOf(all []servers.Checked) Problems {
	p := Problems{Reports: []model.Report{}}
	withFindings := 0
	for _, checked := range all {
		report := checked.Report
		report.Errors, report.Warnings = model.Count(report.LastFindings())
		p.Errors += report.Errors
		p.Warnings += report.Warnings
		if report.Status != model.Current {
			p.Unconfirmed++
		}
		if len(report.LastFindings()) > 0 {
			withFindings++
		}
		p.Reports = append(p.Reports, report)
	}
	p.Full = withFindings >= servers.MonitoredLimit
	slices.SortFunc(p.Reports, func(a, b model.Report) int {
		return cmp.Or(b.Errors-a.Errors, b.Warnings-a.Warnings, cmp.Compare(a.Path, b.Path))
	})
	room := problemsListed
	for i := range p.Reports {
		report := &p.Reports[i]
		shown := min(len(report.LastFindings()), statusFindings, room)
		room -= shown
		report.Omitted = len(report.LastFindings()) - shown
		report.Diagnostics = report.Diagnostics[:min(len(report.Diagnostics), shown)]
		report.Old = report.Old[:min(len(report.Old), shown)]
	}
	return p
}

// Debuggers are a context's debug sessions, oldest first.
type Debuggers struct {
	Sessions []debug.Summary `json:"sessions"`
}

// Text implements Result.
func (d Debuggers) Text() string { return present.Count(len(d.Sessions), "debug session") }

// ShowDebuggers lists the debug sessions, which status does only where analysis is granted too.
func ShowDebuggers(ctx context.Context, c *session.Context) Reply {
	return Run(ctx, c, access.Debug, func(context.Context) (Result, error) {
		return Debuggers{debug.Summaries(c.Life(), c)}, nil
	})
}

// ShowApplied lists the edits of the project that can be undone, whoever applied them.
func ShowApplied(ctx context.Context, c *session.Context) Reply {
	return Run(ctx, c, access.Semantic, func(context.Context) (Result, error) { return refactor.HistoryOf(c) })
}

// Undo names an applied edit.
type Undo struct {
	ID string `json:"id" required:"true"`
}

// UndoForUser takes back an edit of the project, whoever applied it. No tool reaches it.
func UndoForUser(ctx context.Context, c *session.Context, undo Undo) Reply {
	return Run(ctx, c, access.Semantic, func(ctx context.Context) (Result, error) {
		return refactor.UndoAnyones(ctx, c, undo.ID)
	})
}

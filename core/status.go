package core

import (
	"context"
	"strings"

	"codeintel/core/config"
	"codeintel/core/navigate"
	"codeintel/core/present"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/watch"
)

// Status shows at most this many reports, each with at most this many findings.
const statusReports, statusFindings = 50, 20

// Status is what is running for a context. Asking for it starts nothing and is not activity.
type Status struct {
	Monitor     Monitor                `json:"monitor"`
	Servers     []servers.ServerStatus `json:"servers"`
	Diagnostics []model.Report         `json:"diagnostics"`
	Pending     []string               `json:"pending"`
	Proposals   []Result               `json:"proposals"`
	Debuggers   []Result               `json:"debuggers"`
	Tests       Result                 `json:"tests,omitempty"`
	Recovery    []Result               `json:"recovery,omitempty"`
	Index       Result                 `json:"index,omitempty"`
	Notes       []string               `json:"notes,omitempty"`
}

// Monitor describes the watching of files, which goes on while servers sleep.
type Monitor struct {
	Active bool `json:"active"`
	watch.Status
	IdleSeconds int `json:"idle_seconds"`
}

// statusParts lets each feature's file add its part. The workspace is nil if it is not open.
var statusParts []func(*session.Context, *session.Workspace, *Status)

// IdleStatus is the status when nothing runs.
func IdleStatus(settings config.Config) Status {
	return Status{
		Monitor: Monitor{IdleSeconds: settings.IdleSeconds}, Servers: []servers.ServerStatus{},
		Diagnostics: []model.Report{}, Pending: []string{}, Proposals: []Result{}, Debuggers: []Result{},
	}
}

func status(ctx context.Context, c *session.Context) Status {
	s, w := IdleStatus(c.Config()), c.Peek()
	if w != nil {
		for _, checked := range w.Servers.Reports(ctx) {
			if checked.Status == model.Pending {
				s.Pending = append(s.Pending, checked.File)
			}
			if len(s.Diagnostics) < statusReports {
				report := navigate.Paged(checked.Report, navigate.Page{Limit: statusFindings}).Report
				report.Old = report.Old[:min(len(report.Old), statusFindings)]
				s.Diagnostics = append(s.Diagnostics, report)
			}
		}
		s.Monitor.Active, s.Monitor.Status, s.Servers = true, w.View.Watcher.Status(), w.Servers.Status()
	}
	if c.UnadmittedConfig() {
		s.Notes = append(
			s.Notes,
			config.ProjectFile+" does not count until the user trusts it (`codeintel trust`, or the panel's Setup tab)",
		)
	}
	for _, add := range statusParts {
		add(c, w, &s)
	}
	return s
}

// Text implements Result.
func (s Status) Text() string {
	var lines present.Lines
	switch {
	case !s.Monitor.Active:
		lines.Add("not watching yet; servers start on first need")
	case s.Monitor.Reason != "":
		lines.Add("scanning %s before each answer: %s", present.Count(s.Monitor.Files, "file"), s.Monitor.Reason)
	default:
		lines.Add("watching %s", present.Count(s.Monitor.Files, "file"))
	}
	for _, server := range s.Servers {
		lane := ""
		if server.Trial {
			lane = ", trial lane"
		}
		lines.Add("server %s (%s%s) for %s: %s", server.Name, server.Title, lane, present.Name(server.Root),
			strings.TrimSuffix(string(server.State)+": "+server.Reason, ": "))
		for _, chosen := range server.Chosen {
			if !server.Trial {
				lines.Add("  %s", chosen)
			}
		}
	}
	for _, report := range s.Diagnostics {
		lines.Add("%s", present.Verdict(report))
	}
	if len(s.Pending) > 0 {
		lines.Add("pending: %s", present.Count(len(s.Pending), "file"))
	}
	for _, group := range [][]Result{s.Recovery, s.Proposals, s.Debuggers, {s.Tests, s.Index}} {
		for _, part := range group {
			if part != nil {
				first, _, _ := strings.Cut(part.Text(), "\n")
				lines.Add("%s", first)
			}
		}
	}
	for _, note := range s.Notes {
		lines.Add("note: %s", note)
	}
	return lines.String()
}

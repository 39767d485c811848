package servers

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/project"
)

// MonitoredLimit is how many files' reports are kept.
const MonitoredLimit = monitoredLimit

// renewal keeps the monitor's reports true of the project for a person who is looking at them.
type renewal struct {
	// wanted: somebody has looked. Until then a folder's check leaves no reports behind.
	wanted  bool
	running bool
	seen    project.Seq
	// owed are the files that need a report and have none.
	owed []string
}

func (r *renewal) owe(path string) {
	if len(r.owed) < monitoredLimit && !slices.Contains(r.owed, path) {
		r.owed = append(r.owed, path)
	}
}

// Renew is Reports, with a pending one for each source file that has changed and has none,
// whoever changed it. It starts to check the first few that are pending or stale, and does not wait.
func (rt *Router) Renew(ctx context.Context) []Checked {
	reports := rt.Reports(ctx)
	m := &rt.set.monitor
	m.mu.Lock()
	m.renewal.wanted = true
	m.mu.Unlock()
	if !rt.client.Config.AutomaticDiagnostics {
		return reports
	}
	owed := rt.owed(reports)
	var withFindings, clean []string
	for _, report := range reports {
		switch {
		case !mayImprove(report):
		case len(report.Old) > 0:
			withFindings = append(withFindings, report.Path)
		default:
			clean = append(clean, report.Path)
		}
	}
	due := slices.Concat(withFindings, owed, clean)
	rt.checkInTurn(due[:min(len(due), recheckLimit)])
	for _, path := range owed {
		pending := model.Report{Status: model.Pending, Path: path, File: rt.Root.Rel(path)}
		reports = append(reports, Checked{Report: pending})
	}
	return reports
}

// mayImprove reports whether checking a file again could give the verdict that its report lacks.
func mayImprove(report Checked) bool {
	return report.Status == model.Outdated || report.Status == model.Pending || report.Code == model.Cancelled
}

// owed takes in the changes since the last look, and lists the files that still lack a report.
func (rt *Router) owed(reports []Checked) []string {
	m := &rt.set.monitor
	m.mu.Lock()
	seen := m.renewal.seen
	m.mu.Unlock()
	changes, end, _ := rt.View.Since(seen)
	roleOf := rt.Roles()
	var sources []string
	for _, change := range changes {
		if change.Kind != model.Deleted && rt.View.Counts(change.Path) && roleOf(change.Path) == Read {
			sources = append(sources, change.Path)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.renewal.seen = end
	for _, path := range sources {
		m.renewal.owe(path)
	}
	m.renewal.owed = slices.DeleteFunc(m.renewal.owed, func(path string) bool {
		return slices.ContainsFunc(reports, func(report Checked) bool { return report.Path == path })
	})
	return slices.Clone(m.renewal.owed)
}

// checkInTurn checks files one after another in the background, unless that is under way.
func (rt *Router) checkInTurn(paths []string) {
	m := &rt.set.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.renewal.running || len(paths) == 0 {
		return
	}
	life := rt.client.Life()
	m.renewal.running = rt.set.spawn(func() {
		done := map[string]bool{}
		defer func() {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.renewal.running = false
			m.renewal.owed = slices.DeleteFunc(m.renewal.owed, func(path string) bool { return done[path] })
		}()
		for _, path := range paths {
			seq, err := rt.View.Sync(life, path)
			if err != nil {
				return
			}
			checked := rt.CheckAt(life, seq, path, Background)
			if life.Err() != nil {
				return // a client that has left must not leave a report
			}
			m.record(rt, seq, &checked)
			done[path] = true
		}
	})
}

// Keep adds a verdict of CheckAt to the reports, if they are looked at and it changes what they say.
func (rt *Router) Keep(seq project.Seq, checked Checked) {
	m := &rt.set.monitor
	m.mu.Lock()
	isKnown := slices.ContainsFunc(m.files, func(e *monitored) bool { return e.latest.Path == checked.Path })
	isNews := m.renewal.wanted && (isKnown || len(checked.Diagnostics) > 0)
	m.mu.Unlock()
	if isNews {
		m.record(rt, seq, &checked)
	}
}

// hasFindings reports whether the file had findings when it was last checked.
func (e *monitored) hasFindings() bool { return len(e.latest.Diagnostics)+len(e.latest.Old) > 0 }

package workspace

import (
	"context"
	"slices"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/watch"
	"codeintel/lsp"
)

const (
	monitoredLimit = 200
	// recheckLimit is how many changed files of one batch are checked unasked.
	recheckLimit = 20
)

// monitor keeps the latest report on each file that was asked about.
type monitor struct {
	mu    sync.Mutex
	seen  watch.Seq
	files []*monitored // most recent last
}

type monitored struct {
	workspace *Workspace
	seq       watch.Seq
	latest    Checked
	current   *Checked // the last current report
	before    *int     // the finding count of the current report before that one
}

// record keeps a report, and adds to it what earlier reports showed.
func (m *monitor) record(w *Workspace, seq watch.Seq, checked *Checked) {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry := &monitored{}
	if i := slices.IndexFunc(m.files, func(e *monitored) bool {
		return e.latest.Path == checked.Path && e.workspace.settings == w.settings
	}); i >= 0 {
		*entry = *m.files[i]
		m.files = slices.Delete(m.files, i, i+1)
	}
	if checked.Text == nil {
		return // gone or unreadable: nothing to follow
	}
	switch {
	case checked.Status == model.Current:
		if entry.current != nil && entry.current.Digest != checked.Digest {
			entry.before = new(len(entry.current.Diagnostics))
		}
		checked.PreviousErrorCount = entry.before
		entry.current = new(*checked)
	case entry.current != nil && checked.Status != model.Unversioned:
		checked.Old = entry.current.Diagnostics
	}
	if seq >= entry.seq {
		entry.workspace, entry.seq, entry.latest = w, seq, *checked
	}
	if m.files = append(m.files, entry); len(m.files) > monitoredLimit {
		m.files = slices.Delete(m.files, 0, 1)
	}
}

func (m *monitor) forget(c *Context) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files = slices.DeleteFunc(m.files, func(e *monitored) bool { return e.workspace.Context == c })
}

// recheckChanged checks the monitored files that were saved, which wakes their servers.
func (s *site) recheckChanged() {
	m := &s.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	changes, end, _ := s.watcher.Since(m.seen)
	m.seen = end
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Path] = true
	}
	started := 0
	for _, entry := range slices.Backward(m.files) {
		if w, path := entry.workspace, entry.latest.Path; changed[path] && w.Config.AutomaticDiagnostics && started < recheckLimit && s.savedAfter(entry) {
			started++
			s.spawn(func() { w.Check(w.Context.Life(), path, Background) })
		}
	}
}

func (s *site) savedAfter(entry *monitored) bool {
	changes, _, known := s.watcher.Since(entry.seq)
	return !known || slices.ContainsFunc(changes, func(c model.Change) bool { return c.Path == entry.latest.Path })
}

// Reports returns the latest report on each monitored file, newest first, without
// asking any server. One that the disk has overtaken is stale.
func (w *Workspace) Reports(ctx context.Context) []Checked {
	_, err := w.Sync(ctx)
	m := &w.site.monitor
	m.mu.Lock()
	entries := slices.Clone(m.files)
	m.mu.Unlock()
	var reports []Checked
	for _, entry := range slices.Backward(entries) {
		if !entry.workspace.agrees(w) {
			continue
		}
		report := entry.latest
		if report.Status == model.Pending {
			report = entry.workspace.collect(entry)
		}
		if report.Diagnostics != nil && (err != nil || w.overtaken(entry)) {
			report.Status, report.Reason = model.Outdated, "the project has changed since; check the file again"
			report.Old, report.Diagnostics, report.Errors, report.Warnings = report.Diagnostics, nil, 0, 0
		}
		reports = append(reports, report)
	}
	return reports
}

func (w *Workspace) agrees(other *Workspace) bool {
	return w.Context == other.Context || w.settings == other.settings
}

// collect picks up a pending report whose checks have since ended.
func (w *Workspace) collect(entry *monitored) Checked {
	path := entry.latest.Path
	var parts []Checked
	for _, route := range w.knownRoutes() {
		route.slot.mu.Lock()
		job := route.slot.checks[path]
		route.slot.mu.Unlock()
		if job != nil && job.seq == entry.seq {
			parts = append(parts, job.wait(ended, route.Name))
		}
	}
	if len(parts) != len(entry.latest.Sources) {
		return entry.latest
	}
	return w.combine(path, entry.latest.Text, parts)
}

// ended is a context for those who must not wait.
var ended = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

func (w *Workspace) overtaken(entry *monitored) bool {
	path := entry.latest.Path
	language, _ := catalog.ForFile(path)
	changes, _, known := w.Watcher.Since(entry.seq)
	return !known || slices.ContainsFunc(changes, func(c model.Change) bool {
		return c.Path == path || language.ID(c.Path) != "" || language.Configures(c.Path)
	}) || slices.ContainsFunc(entry.workspace.knownRoutes(), func(r *Route) bool { return r.Handles(path) && r.outdated() })
}

// ServerStatus describes one lane of one server.
type ServerStatus struct {
	Name       string    `json:"name"`
	Title      string    `json:"title"`
	Root       string    `json:"root"`
	Untested   bool      `json:"untested,omitempty"`
	Trial      bool      `json:"trial,omitempty"`
	State      lsp.State `json:"state"`
	Encoding   string    `json:"encoding"`
	Failed     bool      `json:"failed"`
	Reason     string    `json:"reason,omitempty" cut:"500"`
	Pid        int       `json:"pid,omitempty"`
	Generation int       `json:"generation,omitempty"`
	Command    []string  `json:"command"`
	// Chosen says which runtime and settings the project is read with, and why.
	Chosen []string `json:"chosen,omitempty"`
}

// Servers describes the context's servers. A trial lane shows only while it runs.
func (w *Workspace) Servers() []ServerStatus {
	servers := []ServerStatus{}
	for _, route := range w.knownRoutes() {
		for _, lane := range []*lsp.Server{route.slot.main, route.slot.trial} {
			now := lane.Status()
			status := ServerStatus{
				Name: route.Name, Title: route.Title, Untested: route.Untested, Root: w.Root.Rel(route.Dir), Trial: lane == route.slot.trial,
				State: now.State, Encoding: now.Encoding, Failed: now.State == lsp.Failed,
				Pid: now.Pid, Generation: now.Generation, Command: route.launch.Argv, Chosen: route.env.Why,
			}
			if now.Failure != nil {
				status.Reason = now.Failure.Error()
			}
			if !status.Trial || now.State != lsp.Asleep {
				servers = append(servers, status)
			}
		}
	}
	return servers
}

// StopServers ends the context's servers. The next call starts them again.
func (w *Workspace) StopServers() {
	for _, route := range w.knownRoutes() {
		route.Stop()
	}
}

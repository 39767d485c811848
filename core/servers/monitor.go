package servers

import (
	"context"
	"slices"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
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
	seen  project.Seq
	files []*monitored // most recent last

	renewal renewal
}

type monitored struct {
	router  *Router
	seq     project.Seq
	latest  Checked
	current *Checked // the last current report
	before  *int     // the finding count of the current report before that one
}

// record keeps a report, and adds to it what earlier reports showed.
func (m *monitor) record(rt *Router, seq project.Seq, checked *Checked) {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry := &monitored{}
	i := slices.IndexFunc(m.files, func(e *monitored) bool {
		return e.latest.Path == checked.Path && e.router.settings == rt.settings
	})
	if i >= 0 {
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
		entry.router, entry.seq, entry.latest = rt, seq, *checked
	}
	m.files = append(m.files, entry)
	if len(m.files) > monitoredLimit {
		oldestClean := slices.IndexFunc(m.files[:monitoredLimit], func(e *monitored) bool { return !e.hasFindings() })
		gone := max(oldestClean, 0)
		m.files = slices.Delete(m.files, gone, gone+1)
	}
}

func (m *monitor) forget(clientID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	isTheirs := func(e *monitored) bool { return e.router.client.ID == clientID }
	for _, entry := range m.files {
		if isTheirs(entry) && entry.hasFindings() {
			m.renewal.owe(entry.latest.Path) // its errors outlast whoever found them
		}
	}
	m.files = slices.DeleteFunc(m.files, isTheirs)
}

// recheckChanged checks the monitored files that were saved, which wakes their servers.
func (s *Set) recheckChanged() {
	m := &s.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	changes, end, _ := s.project.Since(m.seen)
	m.seen = end
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Path] = true
	}
	started := 0
	for _, entry := range slices.Backward(m.files) {
		rt, path := entry.router, entry.latest.Path
		due := changed[path] && rt.client.Config.AutomaticDiagnostics
		if due && started < recheckLimit && s.savedAfter(entry) {
			started++
			s.spawn(func() { rt.Check(rt.client.Life(), path, Background) })
		}
	}
}

func (s *Set) savedAfter(entry *monitored) bool {
	changes, _, known := s.project.Since(entry.seq)
	return !known || slices.ContainsFunc(changes, func(c model.Change) bool { return c.Path == entry.latest.Path })
}

// Reports returns the latest report on each monitored file, newest first, without
// asking any server. One that the disk has overtaken is stale.
func (rt *Router) Reports(ctx context.Context) []Checked {
	_, err := rt.View.Sync(ctx)
	m := &rt.set.monitor
	m.mu.Lock()
	entries := slices.Clone(m.files)
	m.mu.Unlock()
	var reports []Checked
	seen := outsides{}
	for _, entry := range slices.Backward(entries) {
		if !entry.router.agrees(rt) {
			continue
		}
		report := entry.latest
		if report.Status == model.Pending {
			report = entry.router.collect(entry)
		}
		if report.Diagnostics != nil && (err != nil || rt.overtaken(entry) || !seen.hold(report.bases...)) {
			report.Status, report.Reason = model.Outdated, "the project has changed since; check the file again"
			report.Old, report.Diagnostics, report.Errors, report.Warnings = report.Diagnostics, nil, 0, 0
		}
		reports = append(reports, report)
	}
	return reports
}

func (rt *Router) agrees(other *Router) bool {
	return rt.client.ID == other.client.ID || rt.settings == other.settings
}

// collect picks up a pending report whose checks have since ended.
func (rt *Router) collect(entry *monitored) Checked {
	path := entry.latest.Path
	var parts []Checked
	for _, route := range rt.knownRoutes() {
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
	collected := rt.combine(path, entry.latest.Text, parts)
	if collected.Diagnostics == nil {
		collected.Old = entry.latest.Old
	}
	return collected
}

// ended is a context for those who must not wait.
var ended = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

func (rt *Router) overtaken(entry *monitored) bool {
	path := entry.latest.Path
	language, _ := catalog.ForFile(path)
	changes, _, known := rt.View.Since(entry.seq)
	matters := func(c model.Change) bool {
		return c.Path == path || language.ID(c.Path) != "" || language.Configures(c.Path) ||
			language.ReadsData.Match(c.Path) && (language.ReadsData.Directive == "" || c.Kind != model.Changed)
	}
	outdated := func(r *Route) bool { return r.Handles(path) && r.outdated() }
	return !known || slices.ContainsFunc(changes, matters) || slices.ContainsFunc(entry.router.knownRoutes(), outdated)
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

// Status describes the client's servers. A trial lane shows only while it runs.
func (rt *Router) Status() []ServerStatus {
	servers := []ServerStatus{}
	for _, route := range rt.knownRoutes() {
		for _, lane := range route.slot.lanes() {
			now := lane.Status()
			status := ServerStatus{
				Name: route.Name, Title: route.Title, Untested: route.Untested,
				Root: rt.Root.Rel(route.Dir), Trial: lane != route.slot.main,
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

// Stop ends the client's servers. The next call starts them again.
func (rt *Router) Stop() {
	for _, route := range rt.knownRoutes() {
		route.Stop()
	}
}

package intel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"codeintel/core/config"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/index"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// IndexStatus describes the index, under either of its names.
type IndexStatus struct {
	Present             bool    `json:"present"`
	Ready               bool    `json:"ready"`
	Building            bool    `json:"building"`
	Detail              string  `json:"detail" cut:"1000"`
	Dirty               *bool   `json:"dirty"`
	Baseline            string  `json:"baseline"`
	AppliedGeneration   int64   `json:"appliedGeneration"`
	LastSyncAt          *int64  `json:"lastSyncAt"`
	ConsecutiveFailures int     `json:"consecutiveFailures"`
	LastError           *string `json:"lastError"`
	Busy                bool    `json:"busy"`
}

type indexesStatus struct {
	Root            string                 `json:"root"`
	Generation      int64                  `json:"generation"`
	Watcher         bool                   `json:"watcher"`
	Embedding       string                 `json:"embedding,omitempty"`
	FreshnessSource string                 `json:"freshnessSource,omitempty"`
	Backends        map[string]IndexStatus `json:"backends"`
	Skipped         []skipped              `json:"skipped,omitempty"`
}

// skipped is what was left out for one reason.
type skipped struct {
	Reason string   `json:"reason"`
	Count  int      `json:"count"`
	Paths  []string `json:"paths"`
}

type serversStatus struct {
	Backend  string `json:"backend"`
	Running  bool   `json:"running"`
	LastUsed *int64 `json:"lastUsed"`
}

func milliseconds(t time.Time) *int64 {
	if t.IsZero() {
		return nil
	}
	return new(t.UnixMilli())
}

func indented(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(value) // plain structs always encode
	return strings.TrimSpace(out.String())
}

func (k *call) status(ctx context.Context, result *Result) {
	var report struct {
		Indexes *indexesStatus `json:"indexes,omitempty"`
		Serena  *serversStatus `json:"serena,omitempty"`
	}
	if k.Backend != serena {
		report.Indexes = k.indexesStatus(ctx)
	}
	if k.Backend == serena || k.Backend == "all" {
		isUp := func(s servers.ServerStatus) bool { return s.Pid != 0 && s.State != lsp.Failed }
		report.Serena = &serversStatus{
			Backend:  serena,
			Running:  slices.ContainsFunc(k.w.Servers.Status(), isUp),
			LastUsed: milliseconds(k.roots.lastUse(k.slot)),
		}
	}
	result.Backend, result.Report = k.Backend, indented(report)
}

func (k *call) indexesStatus(ctx context.Context) *indexesStatus {
	ctx, cancel := context.WithTimeout(ctx, k.w.Variables.ProbeTimeout)
	defer cancel()
	state := inspect(ctx, k.w, true)
	report := &indexesStatus{
		Root: k.w.Root.String(), Generation: state.Generation, Watcher: state.Watching,
		Backends: map[string]IndexStatus{},
	}
	for _, backend := range k.indexTargets() {
		report.Backends[backend] = state.describe(backend)
	}
	if k.Backend != "all" {
		return report
	}
	report.Embedding, report.FreshnessSource = state.embedding, "filesystem watcher"
	if !state.Watching {
		report.FreshnessSource = fmt.Sprintf("periodic fallback (%dms)", k.w.Variables.MaxStale.Milliseconds())
	}
	if state.snapshot != nil {
		report.Skipped = groupSkips(state.snapshot.Skips(), k.RelativePath, k.Limit)
	}
	return report
}

// groupSkips lists at most limit paths for each reason, of those that concern a path if one is given.
func groupSkips(skips []index.Skip, path string, limit int) []skipped {
	var groups []skipped
	for _, skip := range skips {
		overlaps := strings.HasPrefix(skip.Path+"/", path+"/") || strings.HasPrefix(path, skip.Path+"/")
		if path != "" && path != "." && !overlaps {
			continue
		}
		i := slices.IndexFunc(groups, func(g skipped) bool { return g.Reason == skip.Reason })
		if i < 0 {
			i, groups = len(groups), append(groups, skipped{Reason: skip.Reason})
		}
		groups[i].Count++
		if groups[i].Count <= limit {
			groups[i].Paths = append(groups[i].Paths, skip.Path)
		}
	}
	return groups
}

// indexState is all that is known of a root's index.
type indexState struct {
	index.Status
	stored    index.Stored
	snapshot  *index.Snapshot
	embedding string
	ranking   string // what a search ranks by
}

func inspect(ctx context.Context, w *session.Workspace, drain bool) indexState {
	x, err := w.Analysis.Index()
	if err != nil {
		state := indexState{Status: index.Status{Generation: 1}}
		state.stored.Problem = model.AsProblem(err).Reason
		return state
	}
	var state indexState
	if drain {
		state.Status, state.stored = x.Probe(ctx)
	} else {
		state.Status, state.stored = x.Status(), index.Inspect(ctx, w.Context.Host.Dirs.Home, w.Root)
	}
	state.snapshot = x.Snapshot()
	state.name(w.Context, w.Variables)
	return state
}

// name works out the model, and whether it is in use.
func (s *indexState) name(c *session.Context, variables config.Variables) {
	preferred, warning := c.Host.Models.Preferred(cmp.Or(variables.Embedding, c.Config().Embedding))
	s.embedding = cmp.Or(s.stored.Embedding, preferred)
	_, present := c.Host.Tools.EmbeddingDir(s.embedding)
	s.ranking = "words and embeddings of " + s.embedding
	if s.snapshot == nil && !present || s.snapshot != nil && !s.snapshot.Embedded() {
		s.ranking = c.Host.Models.Absence(s.embedding)
	}
	if warning != nil {
		s.ranking += "; " + warning.Error()
	}
}

func (s indexState) describe(backend string) IndexStatus {
	status := IndexStatus{
		Present: s.stored.Present, Ready: s.stored.Ready, Building: s.stored.Building || s.Building,
		Baseline: "unverified", AppliedGeneration: s.Applied, LastSyncAt: milliseconds(s.LastSync),
		ConsecutiveFailures: s.Failures, Busy: s.Busy,
	}
	if s.Applied > 0 {
		status.Dirty, status.Baseline = &s.Dirty, "applied"
	}
	if s.LastError != "" {
		status.LastError = &s.LastError
	}
	switch {
	case s.stored.Problem != "":
		status.Detail = s.stored.Problem
		return status
	case s.Building:
		status.Detail = "building"
	case status.Building:
		status.Detail = "another process is building it"
	case status.Ready && s.snapshot != nil && backend == codegraph:
		status.Detail = fmt.Sprintf("ready, %d source files", len(s.snapshot.Sources()))
	case status.Ready && s.snapshot != nil:
		status.Detail = fmt.Sprintf("ready, %d files", s.snapshot.Files())
	case status.Ready:
		status.Detail = "ready"
	case status.Present:
		status.Detail = "half built; the next use finishes it"
	default:
		status.Detail = "not built; the first use builds it"
	}
	if backend == zvec {
		status.Detail += "; " + s.ranking
	}
	if s.Damage != "" {
		status.Detail += "; it was discarded because " + s.Damage
	}
	return status
}

// Health is a root's index as a status page or a check-up shows it.
type Health struct {
	Enabled bool `json:"enabled"`
	IndexStatus
	Files     int    `json:"files"`
	Embedding string `json:"embedding"`
	// Ranking says whether searches use the model, and why not.
	Ranking string `json:"ranking" cut:"1000"`
}

// Text is one line about it.
func (h Health) Text() string {
	switch {
	case !h.Enabled:
		return "index: switched off"
	case h.LastError != nil:
		return "index: failing: " + *h.LastError
	case h.Files > 0:
		return fmt.Sprintf("index: %s, %d files; %s", h.Detail, h.Files, h.Ranking)
	}
	return "index: " + h.Detail
}

// Describe reports on a context's index. It builds nothing and starts no watcher.
func Describe(ctx context.Context, c *session.Context) Health {
	var state indexState
	if w := c.Peek(); w != nil {
		state = inspect(ctx, w, false)
	} else {
		state.stored = index.Inspect(ctx, c.Host.Dirs.Home, c.Root)
		state.name(c, c.Variables(ctx))
	}
	health := Health{Enabled: c.Config().Index, Embedding: state.embedding, Ranking: state.ranking}
	if state.snapshot != nil {
		health.Files, state.snapshot = state.snapshot.Files(), nil
	}
	health.IndexStatus = state.describe(codegraph)
	return health
}

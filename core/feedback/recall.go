package feedback

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/workspace"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// recallLocked finds out what the waiting files' findings were before the edits.
// Where that takes a server of its own, it first lets the other checks end.
func (t *Tracker) recallLocked() {
	t.comparing = slices.DeleteFunc(t.comparing, func(work *task) bool { return t.tasks[work.path] != work })
	if t.recalling || len(t.comparing) == 0 || t.paused || t.life.Err() != nil {
		return
	}
	past := past{workspace: t.workspace, texts: map[string]*text.Text{}, origins: map[string]string{}}
	for path, edit := range t.epoch {
		if !edit.Blind {
			past.texts[path] = edit.Before
			past.reshaped = past.reshaped || edit.Before == nil || edit.After == nil
		}
	}
	if past.reshaped && t.draining {
		return
	}
	works := t.comparing
	for _, work := range works {
		past.origins[work.path] = cmp.Or(t.originLocked(work), work.path)
	}
	t.comparing, t.recalling = nil, true
	t.workers.Go(func() {
		past.recall(t.life, works, t.recalled)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.recalling = false
		t.recallLocked()
	})
}

// recalled settles a task with its earlier findings.
func (t *Tracker) recalled(work *task, earlier *record, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.announceLocked()
	if t.tasks[work.path] != work {
		return
	}
	if err != nil {
		t.outbox.gap(model.Gap{Kind: model.GapEarlier, Reason: "some findings may be old, since the earlier ones could not be had: " + model.AsProblem(err).Reason})
		earlier = &record{unknown: true}
	}
	t.settleLocked(work, earlier)
}

// originLocked finds the deleted file that a new one was moved from, or "".
func (t *Tracker) originLocked(work *task) string {
	if edit, isEdited := t.epoch[work.path]; !isEdited || edit.Before != nil {
		return ""
	}
	lines := map[string]bool{}
	for line := range strings.Lines(work.after.Text.String()) {
		lines[strings.TrimSpace(line)] = true
	}
	origin, best := "", 0.5 // git's own threshold
	for _, path := range slices.Sorted(maps.Keys(t.epoch)) {
		if edit := t.epoch[path]; edit.After == nil && edit.Before != nil && filepath.Ext(path) == filepath.Ext(work.path) {
			shared := 0
			for line := range strings.Lines(edit.Before.String()) {
				if lines[strings.TrimSpace(line)] {
					shared += len(line)
				}
			}
			if share := float64(shared) / float64(len(edit.Before.String())+1); share > best {
				origin, best = path, share
			}
		}
	}
	return origin
}

// past is the project before some edits.
type past struct {
	workspace *workspace.Workspace
	texts     map[string]*text.Text // nil: the file did not exist
	origins   map[string]string     // where each file was
	// reshaped: files have come or gone, which no overlay can show.
	reshaped bool
}

// recall has each file's servers check it as it was, in the trial lane, and hands
// over each result as soon as it is whole.
func (p past) recall(ctx context.Context, works []*task, hand func(*task, *record, error)) {
	type lane struct {
		route *workspace.Route
		works []*task
	}
	var lanes []*lane
	records, awaited := map[*task]*record{}, map[*task]int{}
	for _, work := range works {
		routes, err := p.workspace.Routes(ctx, work.path)
		if len(routes) == 0 {
			hand(work, nil, err)
		}
		records[work], awaited[work] = &record{}, len(routes)
		for _, route := range routes {
			i := slices.IndexFunc(lanes, func(l *lane) bool { return l.route.Same(route) })
			if i < 0 {
				i, lanes = len(lanes), append(lanes, &lane{route: route})
			}
			lanes[i].works = append(lanes[i].works, work)
		}
	}
	for _, l := range lanes {
		err := p.enter(ctx, l.route, func(session *lsp.Session, shadow workspace.Shadow) error {
			for len(l.works) > 0 {
				work := l.works[0]
				if err := p.diagnose(ctx, l.route, session, shadow, p.origins[work.path], records[work]); err != nil {
					return err
				}
				l.works = l.works[1:]
				if awaited[work]--; awaited[work] == 0 {
					hand(work, records[work], nil)
				}
			}
			return nil
		})
		for _, work := range l.works {
			hand(work, nil, err)
		}
	}
}

func (p past) enter(ctx context.Context, route *workspace.Route, work func(*lsp.Session, workspace.Shadow) error) error {
	if p.reshaped {
		return p.workspace.InShadow(ctx, route, p.texts, work)
	}
	return route.Trial(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
		for path, content := range p.texts {
			if route.Handles(path) {
				session.Overlay(path, content)
			}
		}
		return work(session, workspace.Shadow{})
	})
}

func (p past) diagnose(ctx context.Context, route *workspace.Route, session *lsp.Session, shadow workspace.Shadow, path string, into *record) error {
	doc, err := session.Open(shadow.Inside(path))
	if err != nil {
		return err
	}
	verdict, err := session.Diagnose(ctx, doc)
	if err == nil && verdict.Diagnostics == nil {
		err = model.Problemf(model.Timeout, "%s", verdict.Reason)
	}
	doc.Path, into.text, verdict.Tried = path, doc.Text, p.texts
	for i := range verdict.Diagnostics {
		d := &verdict.Diagnostics[i]
		d.Path, d.Message = path, strings.ReplaceAll(d.Message, shadow.Inside(route.Dir), route.Dir)
	}
	for _, d := range p.workspace.Tidy(route.Interpret(doc, verdict, err).Diagnostics) {
		into.findings = append(into.findings, finding{Diagnostic: d})
	}
	return err
}

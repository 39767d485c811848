package refactor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"codeintel/core/present"
	"codeintel/core/refactor/rewrite"
	"codeintel/core/servers"
	"codeintel/edits"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/lsp"
)

const (
	maxActions    = 30
	offerLifetime = 120 * time.Second
)

// offer is the latest list of code actions.
type offer struct {
	path    string
	expires time.Time
	byID    map[string]offered
}

// offered is a code action, with the state of the server that made it.
type offered struct {
	lsp.Action
	route      *servers.Route
	digest     string
	generation int
	epoch      int64
}

// has reports whether an action is still on offer for a file, or with no path for any.
func (o *offer) has(id, path string) bool {
	if o == nil || time.Now().After(o.expires) {
		return false
	}
	return o.byID[id].Title != "" && (path == "" || path == o.path)
}

// Action is one code action that resolve_action can preview.
type Action struct {
	ID    string `json:"action_id"`
	Title string `json:"title" cut:"300"`
	Kind  string `json:"kind" cut:"100"`
	// Disabled comes with the server's Reason.
	Disabled    bool   `json:"disabled"`
	Reason      string `json:"reason,omitempty" cut:"300"`
	CommandOnly bool   `json:"command_only"`
}

// Actions is the reply to the action "actions".
type Actions struct {
	Actions []Action   `json:"actions"`
	Omitted int        `json:"omitted,omitempty"`
	Gaps    model.Gaps `json:"gaps,omitempty"`
}

// Text lists the actions that can be previewed, and counts the others.
func (a Actions) Text() string {
	var lines []string
	unusable := 0
	for _, action := range a.Actions {
		if action.Disabled || action.CommandOnly {
			unusable++
		} else {
			lines = append(lines, fmt.Sprintf("%s %s (%s)", action.ID, action.Title, action.Kind))
		}
	}
	if len(lines) == 0 {
		lines = append(lines, "no code action can be previewed here")
	} else {
		lines = append(lines, "preview one with action resolve_action and its action_id")
	}
	if unusable > 0 {
		lines = append(lines,
			fmt.Sprintf("%d more are disabled or need a server command, which is never run", unusable))
	}
	if a.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("%d more are left out", a.Omitted))
	}
	for _, gap := range a.Gaps {
		lines = append(lines, "incomplete: "+present.OneLine(gap.Reason))
	}
	return strings.Join(lines, "\n")
}

func (c *call) listActions(ctx context.Context) (Reply, error) {
	given, err := c.PositionIn(c.w.View, c.Path)
	if err != nil {
		return nil, err
	}
	position := model.Position{Line: cmp.Or(given.Line, 1), Column: cmp.Or(given.Column, 1)}
	if c.Symbol != "" {
		symbol, err := c.subject(ctx)
		if err != nil {
			return nil, err
		}
		position = symbol.Start()
	}
	if err := c.require("path", c.Path); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	found, gaps, err := c.actionsOfAll(ctx, position)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(found, func(a, b offered) int { return uselessness(a.Action) - uselessness(b.Action) })
	reply := Actions{Actions: []Action{}, Omitted: max(len(found)-maxActions, 0), Gaps: gaps}
	listed := &offer{path: c.Path, expires: time.Now().Add(offerLifetime), byID: map[string]offered{}}
	batch := edits.NewID()[1:5]
	for i, action := range page(found, 0, maxActions) {
		id := fmt.Sprintf("a%s-%d", batch, i+1)
		listed.byID[id] = action
		reply.Actions = append(reply.Actions, Action{
			ID: id, Title: action.Title, Kind: action.Kind,
			Disabled: action.Disabled != "", Reason: action.Disabled, CommandOnly: action.CommandOnly,
		})
	}
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	c.store.offered = listed
	return reply, nil
}

// actionsOfAll asks each of the file's servers. One that fails is a gap, unless none answers.
func (c *call) actionsOfAll(ctx context.Context, position model.Position) (all []offered, gaps model.Gaps, err error) {
	routes, failure := c.w.Servers.Routes(ctx, c.Path)
	answered := false
	for _, route := range routes {
		err := route.Do(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
			if !session.Supports(lsp.CodeActions) {
				return nil
			}
			doc, err := session.Open(c.Path)
			if err != nil {
				return err
			}
			found, err := actionsAt(ctx, session, doc, position, c.Column == 0 && c.Symbol == "")
			for _, action := range found {
				all = append(all, offered{action, route, doc.Text.Digest(), session.Generation(), session.Epoch()})
			}
			answered = answered || err == nil
			return err
		})
		failure = cmp.Or(failure, route.Explain(err))
	}
	switch {
	case !answered:
		return nil, nil, cmp.Or(failure, model.Problemf(model.Unsupported,
			"no server of %s offers %s; make this change by hand", c.w.Root.Rel(c.Path), lsp.CodeActions))
	case failure != nil:
		gaps.Add(model.GapAt(model.GapServer, []string{c.w.Root.Rel(c.Path)}, failure.Error()))
	}
	return all, gaps, nil
}

func uselessness(a lsp.Action) int {
	if a.Disabled != "" || a.CommandOnly {
		return 1
	}
	return 0
}

// actionsAt asks about a position and the findings there; or, with no finding there, about those of its line.
func actionsAt(
	ctx context.Context, session *lsp.Session, doc lsp.Document, position model.Position, wholeLine bool,
) ([]lsp.Action, error) {
	start, err := doc.Text.Offset(position)
	if err != nil {
		return nil, err
	}
	if err := session.AwaitProject(ctx); err != nil {
		return nil, err
	}
	// A server that stays silent about the file may still offer actions.
	waiting, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	verdict, _ := session.Diagnose(waiting, doc)
	about := slices.DeleteFunc(verdict.Diagnostics, func(d model.Diagnostic) bool {
		return position.Line < d.Line || d.EndLine < position.Line
	})
	here := slices.DeleteFunc(slices.Clone(about), func(d model.Diagnostic) bool { return !d.Contains(position) })
	if len(here) > 0 && !wholeLine {
		about = here
	}
	if len(about) == 0 {
		return session.Actions(ctx, doc, start, start, nil, "")
	}
	var all []lsp.Action
	for _, d := range about {
		found, err := session.Fixes(ctx, doc, d)
		if err != nil {
			return nil, err
		}
		earlier := slices.Clone(all)
		all = append(all, slices.DeleteFunc(found, func(a lsp.Action) bool {
			return slices.ContainsFunc(earlier, func(b lsp.Action) bool { return a.Title == b.Title })
		})...)
	}
	return all, nil
}

func (c *call) resolveAction(ctx context.Context) (edit, error) {
	c.store.mu.Lock()
	listed := c.store.offered
	c.store.mu.Unlock()
	if err := c.require("action_id", c.ActionID); err != nil {
		return edit{}, err
	}
	if !listed.has(c.ActionID, c.Path) {
		return edit{}, model.Problemf(model.NotFound,
			"action %q is not in the latest list for that file, or has expired; ask for actions again", c.ActionID)
	}
	c.Path = listed.path
	action := listed.byID[c.ActionID]
	resolve := func(ctx context.Context, session *lsp.Session, doc lsp.Document) ([]lsp.Step, error) {
		changed := session.Generation() != action.generation || doc.Text.Digest() != action.digest
		steps, err := session.Resolve(ctx, action.Action)
		reachesOthers := slices.ContainsFunc(steps, func(step lsp.Step) bool { return step.Path != doc.Path })
		if changed || reachesOthers && session.Epoch() != action.epoch {
			return nil, model.Problemf(model.Stale,
				"the project or its server has changed since the actions were listed; ask for actions again")
		}
		return steps, err
	}
	return c.askRoute(ctx, action.route, action.Title, resolve)
}

func (c *call) organizeImports(ctx context.Context) (edit, error) {
	return c.askServer(ctx, lsp.CodeActions, "Organize the imports of "+c.w.Root.Rel(c.Path), "",
		func(ctx context.Context, session *lsp.Session, doc lsp.Document) ([]lsp.Step, error) {
			end := model.Offset(len(doc.Text.String()))
			found, err := session.Actions(ctx, doc, 0, end, nil, lsp.OrganizeImports)
			if err != nil {
				return nil, err
			}
			for _, action := range found {
				if strings.HasPrefix(action.Kind, lsp.OrganizeImports) {
					return session.Resolve(ctx, action)
				}
			}
			return nil, model.Problemf(edits.NoEdits,
				"server %s offers no change to these imports: they are in order, or it cannot organize them",
				session.Name())
		})
}

func (c *call) format(ctx context.Context) (edit, error) {
	worked, err := c.askServer(ctx, lsp.Formatting, "Format "+c.w.Root.Rel(c.Path), "",
		func(ctx context.Context, session *lsp.Session, doc lsp.Document) ([]lsp.Step, error) {
			host, isComponent := catalog.Named(project.LanguageOf(doc.Path).Host())
			if isComponent && session.Name() == host.Servers[0].Name {
				return nil, model.Problemf(model.Unsupported, "it knows no markup")
			}
			tabs, width := rewrite.Indentation(doc.Text)
			return session.Format(ctx, doc, tabs, width)
		})
	if model.Is(err, model.Unsupported) {
		err = model.Problemf(model.Unsupported,
			"no server formats %s; run the project's own formatter", c.w.Root.Rel(c.Path))
	}
	worked.Contained = true
	return worked, err
}

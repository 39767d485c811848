package navigate

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/present"
	"codeintel/core/symbols"
	"codeintel/core/workspace"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// Call is a function at the other end of some calls, which are at Sites.
type Call struct {
	model.Symbol
	Sites []model.Location `json:"sites"`
}

// Calls is a list of callers or callees.
type Calls struct{ List[Call] }

// Text gives each function, and under it the lines that make the calls.
func (c Calls) Text() string {
	lines := c.heading()
	for _, call := range c.Items {
		lines.Add("%s", present.Symbol(call.Symbol))
		for i, site := range call.Sites {
			if i == 0 || site.Line != call.Sites[i-1].Line {
				lines.Add("  %d:%d %s", site.Line, site.Column, strings.TrimSpace(site.Text))
			}
		}
	}
	lines.Gaps(c.Gaps)
	return lines.String()
}

// Callers finds the functions that call the subject.
func Callers(ctx context.Context, w *workspace.Workspace, subject symbols.Subject, page Page) (Calls, error) {
	var found []lsp.Call
	gaps, err := symbols.Search(ctx, w, subject, lsp.CallHierarchy, func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
		calls, err := session.Calls(ctx, lsp.Callers, doc, at)
		found = append(found, calls...)
		return err
	})
	belongs := symbols.Belongs(w, subject)
	found = slices.DeleteFunc(found, func(call lsp.Call) bool { return !belongs(call.Other.Path) })
	if err == nil {
		var sites []model.Location
		for _, call := range found {
			sites = append(sites, call.Sites...)
		}
		gaps, err = addUnseen(ctx, w, subject, sites, gaps, untypedCalls, foreignUses)
	}
	return calls(ctx, w, "caller", subject, found, gaps, page), err
}

// Callees finds the functions that the subject calls.
func Callees(ctx context.Context, w *workspace.Workspace, subject symbols.Subject, page Page) (Calls, error) {
	var found []lsp.Call
	var gaps model.Gaps
	_, err := w.Ask(ctx, subject.Path, lsp.CallHierarchy, func(session *lsp.Session, doc lsp.Document) (err error) {
		if err = subject.In(doc); err == nil {
			found, err = session.Calls(ctx, lsp.Callees, doc, subject.Offset)
		}
		gaps = session.Gaps()
		return err
	})
	return calls(ctx, w, "callee", subject, found, gaps, page), err
}

func calls(ctx context.Context, w *workspace.Workspace, noun string, subject symbols.Subject, found []lsp.Call, gaps model.Gaps, page Page) Calls {
	// The project's own functions come before those of its dependencies.
	slices.SortStableFunc(found, func(a, b lsp.Call) int { return a.Other.Compare(b.Other.Location) })
	var own, others []Call
	for i, call := range found {
		group := &others
		if w.Root.Owns(call.Other.Path) {
			group = &own
		}
		if i == 0 || call.Other.Compare(found[i-1].Other.Location) != 0 {
			*group = append(*group, Call{Symbol: call.Other})
		}
		last := &(*group)[len(*group)-1]
		last.Sites = lsp.SortLocations(append(last.Sites, call.Sites...))
	}
	list := newList(noun, &subject, append(own, others...), gaps, page)
	for i, call := range list.Items {
		if w.Root.Owns(call.Path) {
			outline, _ := symbols.OutlineOf(ctx, w, call.Path) // the call is right without it
			list.Items[i].Within = outline.Enclosing(call.Start())
		}
	}
	return Calls{list}
}

package refactor

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/edits"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/reshape"
	"codeintel/lsp"
)

// inTrial works in the trial lane of the edit's server, which sees the files as the draft has them.
func (r *restructuring) inTrial(work func(context.Context, *lsp.Session) error) error {
	ctx, cancel := context.WithTimeout(r.ctx, r.c.w.Config.RequestTimeout())
	defer cancel()
	routes, err := r.c.w.Servers.Routes(ctx, r.home)
	if len(routes) == 0 {
		return err
	}
	return routes[0].Explain(routes[0].Trial(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
		for _, path := range r.draft.Changed() {
			session.Overlay(path, r.draft.File(path).Text)
		}
		return work(ctx, session)
	}))
}

// refactor drafts the first of a server's actions for a range that is of some kind, and is wanted.
func (r *restructuring) refactor(
	ctx context.Context, session *lsp.Session, f *reshape.File, start, end model.Offset, kind string,
	wanted []*lazy.Regexp,
) error {
	doc, err := session.Open(f.Path)
	if err != nil {
		return err
	}
	if err := analysis.SubjectAt(f.Path, f.Text, start).In(doc); err != nil {
		return err
	}
	if err := session.AwaitProject(ctx); err != nil {
		return err
	}
	// Some servers give all their refactorings one kind, and tell them apart only by their titles.
	family, verb, _ := strings.Cut(kind, ".")
	offered, err := session.Actions(ctx, doc, start, end, nil, kind)
	if err == nil && len(offered) == 0 {
		offered, err = session.Actions(ctx, doc, start, end, nil, family)
		offered = slices.DeleteFunc(offered, func(action lsp.Action) bool {
			return action.Kind != family || !strings.HasPrefix(strings.ToLower(action.Title), verb)
		})
	}
	if err != nil {
		return err
	}
	action, err := r.choose(session, offered, wanted)
	if err != nil {
		return err
	}
	steps, err := session.Refactor(ctx, action)
	if err != nil {
		return err
	}
	if f.Lang == nil {
		r.draft.Gaps.Add(model.GapAt(model.GapMeaning, []string{r.draft.Name(f.Path)},
			"the edit is the server's own, and whether it keeps the behaviour is not checked in this language; read the diff"))
	}
	for _, step := range steps {
		if err := r.take(step, kind); err != nil {
			return err
		}
	}
	return r.draft.Err()
}

func (r *restructuring) choose(
	session *lsp.Session, offered []lsp.Action, wanted []*lazy.Regexp,
) (lsp.Action, error) {
	reason := "it offers none there"
	for _, pattern := range wanted {
		for _, action := range offered {
			if !pattern.MatchString(action.Kind + " " + action.Title) {
				continue
			}
			if action.Disabled == "" {
				return action, nil
			}
			reason = strings.TrimSuffix(action.Disabled, ".")
		}
	}
	return lsp.Action{}, model.Problemf(model.Unsupported,
		"%s is left to server %s, which declines (%s); choose other code, or make this change by hand",
		r.c.Action, session.Name(), reason)
}

// take drafts one step of a server's edit, as the lines that it changes.
func (r *restructuring) take(step lsp.Step, kind string) error {
	if step.Kind != lsp.EditText || !r.c.w.View.Owns(step.Path) {
		return model.Problemf(model.Unsupported,
			"the server's edit does more than change the project's own files; make this change by hand")
	}
	f := r.draft.File(step.Path)
	before := f.Text.String()
	found, fits := step.Edits(f.Text, "")
	if !fits {
		return model.Problemf(edits.InvalidEdit, "a range from the server does not fit the text; make this change by hand")
	}
	list, err := edits.NewList(before, found)
	if err != nil {
		return err
	}
	changes := lineEdits(before, list.Apply(before))
	if kind == lsp.Inline { // some servers format the whole file
		changes = slices.DeleteFunc(changes, func(change model.TextEdit) bool { return onlyRespaces(before, change) })
	}
	for i, change := range changes {
		changes[i] = narrowed(before, change)
	}
	r.draft.Edit(f, changes...)
	return nil
}

// narrowed leaves out the words with which an edit's old and new text both start, so that places there stay known.
func narrowed(content string, change model.TextEdit) model.TextEdit {
	old, shared := content[change.Start:change.End], 0
	for i := 0; i < min(len(old), len(change.NewText)) && old[i] == change.NewText[i]; i++ {
		if strings.ContainsRune(" \t(", rune(old[i])) {
			shared = i + 1
		}
	}
	return model.TextEdit{Start: change.Start + model.Offset(shared), End: change.End, NewText: change.NewText[shared:]}
}

package refactor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/symbols"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/reshape"
	"codeintel/lang"
)

func (c *call) moveSymbol(ctx context.Context) (edit, error) {
	if err := c.require("new_path", c.NewPath); err != nil {
		return edit{}, err
	}
	to, err := c.w.Root.Resolve(c.NewPath)
	if err != nil {
		return edit{}, err
	}
	if isFolder, _ := c.w.View.IsFolder(to); isFolder || strings.HasSuffix(c.NewPath, "/") {
		return edit{}, model.Problemf(model.InvalidArgument, "%s is a folder; give a file as new_path", c.w.Root.Rel(to))
	}
	more := c.Symbols
	if c.Symbol == "" && c.Line == 0 && len(more) > 0 {
		c.Symbol, more = more[0], more[1:]
	}
	c.Target = c.atTop(ctx, c.Target)
	r, f, first, err := c.declared(ctx)
	if err != nil {
		return edit{}, err
	}
	declared, titles := []*reshape.Node{first}, []string{first.Text()}
	for _, symbol := range more {
		subject, err := symbols.Resolve(ctx, c.w, c.atTop(ctx, symbols.Target{Path: f.Path, Symbol: symbol}))
		if err != nil {
			return edit{}, err
		}
		if subject.Path != f.Path || !subject.Source.Equal(f.Text) {
			return edit{}, model.Problemf(model.InvalidArgument,
				"%s is not declared in %s; move the declarations of one file at a time", symbol, c.w.Root.Rel(f.Path))
		}
		if name := f.Tree.At(subject.Offset); !slices.Contains(declared, name) {
			declared, titles = append(declared, name), append(titles, name.Text())
		}
	}
	var uses []reshape.Place
	for _, name := range declared {
		found, err := r.uses(f, name)
		if err != nil {
			return edit{}, err
		}
		uses = append(uses, r.places(found)...)
	}
	move, err := reshape.MoveSymbols(r.draft, f, declared, to, uses)
	if err == nil {
		err = r.refuseCycle(move)
	}
	if err == nil {
		r.noteEmptied(f.Path)
	}
	r.accountForSearches(r.mayNameOldPlace)
	return r.finish(fmt.Sprintf("Move %s to %s", model.Some(titles, 3), c.w.Root.Rel(to)), err)
}

func (r *restructuring) noteEmptied(path string) {
	usage, f := lang.UsageRulesOf(path), r.draft.File(path)
	if usage != nil && len(usage.Declarations(f.File)) == 0 && whyLoaded(f.File, usage, r.c.w.View) == "" {
		r.draft.Notes = append(r.draft.Notes, r.draft.Name(path)+" then declares nothing; safe_delete of its path removes it")
	}
}

// atTop takes a name for what its file declares at the top, if it does. A member of that name could not move.
func (c *call) atTop(ctx context.Context, target symbols.Target) symbols.Target {
	if target.Line > 0 || lang.ReshapingOf(target.Path) == nil || !c.w.View.Exists(target.Path) {
		return target
	}
	r := c.restructuring(ctx)
	f := r.draft.Original(target.Path)
	for _, ref := range f.Lookup(target.Symbol, nil).Refs {
		if ref.Scope != nil && !r.isImported(f, ref.Node) {
			at := f.Text.Location(f.Path, ref.Node.Start, ref.Node.End).Shown()
			return symbols.Target{Path: target.Path, Cell: at.Cell, Line: at.Line, Column: at.Column}
		}
	}
	return target
}

// mayNameOldPlace holds for a possible use in code that no edit has touched. A move changes no name, and the
// language has weighed the strings.
func (r *restructuring) mayNameOldPlace(use names.Use) bool {
	f := r.draft.Original(use.File.Path)
	if f.Lang == nil {
		return true
	}
	role := f.UseAt(use.Start, use.End).Role
	now, _ := r.draft.At(reshape.Place{Path: f.Path, At: use.Start})
	return (role == names.Access || role == names.Imported) && now == f && f.Path != r.home
}

// refuseCycle asks the language whether the edited files can still be imported.
func (r *restructuring) refuseCycle(move *reshape.Move) error {
	var changes analysis.Changes
	for _, path := range r.draft.Changed() {
		change := analysis.Change{Path: path, After: r.draft.File(path).Text}
		if r.Exists(path) {
			change.Before = r.draft.Original(path).Text
		}
		changes = append(changes, change)
	}
	for _, finding := range r.c.w.Analysis.Overlooked(r.ctx, analysis.Comparison{Changes: changes}).Items {
		if finding.Code == lang.ImportCycle && finding.Severity == model.Error {
			cause, _, _ := strings.Cut(finding.Message, ";")
			advice := "choose another file"
			if strings.Contains(cause, r.draft.Name(move.From.Path)) { // else it comes from the imports that go along
				advice = move.CycleAdvice()
			}
			return model.Problemf(model.Unsupported, "after the move, a %s; %s", cause, advice)
		}
	}
	return nil
}

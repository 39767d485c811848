package refactor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/reshape"
	"codeintel/internal/text"
	"codeintel/lsp"
)

func (c *call) extract(ctx context.Context) (edit, error) {
	if err := cmp.Or(c.require("path", c.Path), c.require("new_name", c.NewName)); err != nil {
		return edit{}, err
	}
	content, err := c.w.View.Text(c.Path)
	if err != nil {
		return edit{}, err
	}
	start, end, err := c.selected(content)
	if err != nil {
		return edit{}, err
	}
	r := c.restructuring(ctx)
	f := r.draft.Original(c.Path)
	if err := cmp.Or(r.draft.Err(), f.Validate(c.NewName, false)); err != nil {
		return edit{}, err
	}
	start, end = f.Trim(start, end)
	if c.Column > 0 && f.Lang == nil {
		return r.finish("Extract the variable "+c.NewName, r.extractByServer(f, start, end, variables))
	}
	if c.Column > 0 {
		if value := f.Expression(start, end); value != nil {
			return r.finish("Extract the variable "+c.NewName, reshape.ExtractVariable(r.draft, f, value, c.NewName))
		}
		if _, err := r.draft.Select(f, start, end); err != nil {
			return edit{}, model.Problemf(model.InvalidArgument, "that range is no whole expression that has a value; "+
				"give column at its start and end_column just after its end")
		}
	}
	return r.finish("Extract the function "+c.NewName, r.extractFunction(f, start, end))
}

// selected is the range that the call's lines and columns give.
func (c *call) selected(content *text.Text) (start, end model.Offset, err error) {
	last := cmp.Or(c.EndLine, c.Line)
	if c.Line == 0 || (c.Column == 0) != (c.EndColumn == 0) || last < c.Line || last == c.Line && c.EndColumn < c.Column {
		return 0, 0, model.Problemf(model.InvalidArgument,
			"extract needs line and a later end_line, and for an expression both column and end_column; give them")
	}
	from, fromErr := content.PositionIn(c.Cell, model.Position{Line: c.Line, Column: c.Column})
	to, toErr := content.PositionIn(c.Cell, model.Position{Line: last, Column: c.EndColumn})
	if err := cmp.Or(fromErr, toErr); err != nil {
		return 0, 0, err
	}
	start, err = content.Offset(model.Position{Line: from.Line, Column: cmp.Or(from.Column, 1)})
	if err != nil {
		return 0, 0, err
	}
	end, err = content.Offset(model.Position{Line: to.Line, Column: cmp.Or(to.Column, 1)})
	if err == nil && c.EndColumn == 0 {
		_, rest := content.Around(end, end)
		end += model.Offset(len(rest))
	}
	return start, end, err
}

func (r *restructuring) extractFunction(f *reshape.File, start, end model.Offset) error {
	if f.Lang == nil {
		return r.extractByServer(f, start, end, functions)
	}
	d, name := r.draft, r.c.NewName
	s, err := d.Select(f, start, end)
	if err != nil {
		return err
	}
	if f.Lang.ExtractFunction != nil {
		return f.Lang.ExtractFunction(d, s, name)
	}
	taken := cmp.Or(d.CheckFree(f, f.Tree, nil, name), d.CheckFree(f, s.Function(), s.Statements[0], name))
	if err := cmp.Or(taken, f.Lang.Extracting(d, s)); err != nil {
		return err
	}
	start, end = d.Scaffold(s)
	if err := r.extractByServer(d.File(f.Path), start, end, functions); err != nil {
		return err
	}
	d.Unscaffold(f.Path)
	d.SeparateResults(s, name)
	d.CheckExtracted(s, name)
	return nil
}

// These match the kind and title of the action to take, best first. Servers have no common words for that.
var (
	functions = []*lazy.Regexp{
		lazy.MustCompile(`(?i)function in (module|global) scope|extract function$`),
		lazy.MustCompile(`(?i)to method|extract method`),
		lazy.MustCompile(`(?i)function`),
	}
	variables = []*lazy.Regexp{lazy.MustCompile(`(?i)variable$`), lazy.MustCompile(`(?i)variable`)}
)

// extractByServer drafts a server's extraction, and gives what it has made the caller's name.
func (r *restructuring) extractByServer(f *reshape.File, start, end model.Offset, wanted []*lazy.Regexp) error {
	err := r.inTrial(func(ctx context.Context, session *lsp.Session) error {
		return r.refactor(ctx, session, f, start, end, lsp.Extract, wanted)
	})
	if err != nil {
		return err
	}
	now := r.draft.File(f.Path)
	made := newName(f.Text.String(), now.Text.String())
	if made == "" {
		return model.Problemf(model.Unsupported, "the server's edit has no one new name to replace; make this change by hand")
	}
	p := now.Patch()
	for at := range text.Occurrences(now.Text.String(), made) {
		p.Set(model.Offset(at), model.Offset(at+len(made)), r.c.NewName)
	}
	r.draft.Apply(p)
	return nil
}

var placeholder = lazy.MustCompile(`^(new(Function|Method)|extracted|placeholder|fun_name|var_name)`)

// newName is the word that an extraction has declared and used, or "" if that is not certain.
func newName(before, after string) string {
	counts := map[string]int{}
	for word := range text.Words(after) {
		counts[word]++
	}
	for word := range text.Words(before) {
		delete(counts, word)
	}
	var fresh []string
	for word, count := range counts {
		if count > 1 {
			fresh = append(fresh, word)
		}
	}
	if len(fresh) > 1 {
		fresh = slices.DeleteFunc(fresh, func(word string) bool { return !placeholder.MatchString(word) })
	}
	if len(fresh) != 1 {
		return ""
	}
	return strings.Clone(fresh[0])
}

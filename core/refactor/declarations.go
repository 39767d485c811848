package refactor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/present"
	"codeintel/core/refactor/names"
	"codeintel/core/refactor/rewrite"
	"codeintel/core/refactor/verify"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// StillUsed is the code for a symbol that safe_delete leaves in place.
const StillUsed model.Code = "still_used"

const shownUses = 30

// StillUsedError lists the uses that keep a symbol from being deleted.
type StillUsedError struct {
	Name  string
	Total int
	Uses  []model.Location
}

func (e *StillUsedError) Error() string {
	return fmt.Sprintf("%s still has %s, so it is not deleted; remove each, starting with %s:%d",
		e.Name, present.Count(e.Total, "use"), e.Uses[0].Path, e.Uses[0].Line)
}

func (e *StillUsedError) Unwrap() error { return &model.Problem{Code: StillUsed, Reason: e.Error()} }

// target is a declaration to edit.
type target struct {
	rewrite.Declaration
	symbol model.Symbol
	file   *names.File
}

func (c *call) declaration(ctx context.Context) (t target, err error) {
	subject, err := c.subject(ctx)
	if err != nil {
		return t, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	symbol, outline, err := c.w.Analysis.Declaration(ctx, subject)
	if err != nil {
		return t, err
	}
	if c.Path, err = c.w.Root.Resolve(symbol.Path); err != nil {
		return t, err
	}
	if t.file, err = c.parse(ctx, c.Path); err != nil {
		return t, err
	}
	if !t.file.Text.Equal(outline.Text) {
		return t, model.Problemf(model.Stale, "%s changed during the call; ask again", c.w.Root.Rel(c.Path))
	}
	t.symbol = symbol
	t.Declaration, err = rewrite.Find(t.file, symbol)
	return t, err
}

func (c *call) change(t target, change model.TextEdit) error {
	return c.draft.Edit(model.FileEdit{Path: c.Path, Digest: t.file.Text.Digest(), Edits: []model.TextEdit{change}})
}

// editDeclaration serves replace_body, insert_before and insert_after.
func (c *call) editDeclaration(ctx context.Context) (edit, error) {
	if err := c.require("text", strings.TrimSpace(c.Text)); err != nil {
		return edit{}, err
	}
	t, err := c.declaration(ctx)
	if err != nil {
		return edit{}, err
	}
	snippet := rewrite.NewSnippet(c.Text)
	if t.file.Tree != nil {
		if snippet.Tree, err = c.w.Analysis.Parsers.Tree(ctx, c.Path, snippet.Text); err != nil {
			return edit{}, err
		}
	}
	verb, change := "Replace", t.Replace
	switch c.Action {
	case "insert_before":
		verb, change = "Insert before", t.InsertBefore
	case "insert_after":
		verb, change = "Insert after", t.InsertAfter
	}
	return edit{title: verb + " " + t.symbol.NamePath()}, c.change(t, change(snippet))
}

func (c *call) safeDelete(ctx context.Context) (edit, error) {
	t, err := c.declaration(ctx)
	if err != nil {
		return edit{}, err
	}
	subject, err := c.w.Analysis.SubjectOf(t.symbol.Location)
	if err != nil {
		return edit{}, err
	}
	searching, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	found, err := c.w.Analysis.Find(searching, subject, lsp.References)
	if err != nil {
		return edit{}, err
	}
	uses := slices.DeleteFunc(found.Items, func(use model.Location) bool {
		at, _ := t.file.Text.Offset(use.Start())
		return use.Path == c.Path && t.Holds(at)
	})
	if len(uses) > 0 {
		refusal := &StillUsedError{Name: t.symbol.NamePath(), Total: len(uses), Uses: page(uses, 0, shownUses)}
		for i := range refusal.Uses {
			refusal.Uses[i].Path = c.w.Root.Rel(refusal.Uses[i].Path)
		}
		return edit{}, refusal
	}
	worked := edit{title: "Delete " + t.symbol.NamePath()}
	for _, gap := range found.Gaps {
		worked.notes = append(worked.notes, gap.Reason)
	}
	start, _ := t.file.Text.WordAt(subject.Offset)
	worked.Subject = &verify.Subject{Site: verify.Site{Path: c.Path, At: start}, Old: subject.Name}
	return worked, c.change(t, t.Delete())
}

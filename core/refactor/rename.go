package refactor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/refactor/names"
	"codeintel/core/refactor/verify"
	"codeintel/core/symbols"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// subject resolves the call's target, and makes its file the call's.
func (c *call) subject(ctx context.Context) (analysis.Subject, error) {
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	subject, err := symbols.Resolve(ctx, c.w, c.Target)
	if err == nil {
		c.Path, err = c.w.Root.Resolve(subject.Path)
	}
	return subject, err
}

func (c *call) rename(ctx context.Context) (edit, error) {
	if err := c.require("new_name", c.NewName); err != nil {
		return edit{}, err
	}
	subject, err := c.subject(ctx)
	if err != nil {
		return edit{}, err
	}
	file, err := c.parse(ctx, c.Path)
	if err != nil {
		return edit{}, err
	}
	use, err := nameAt(file, subject)
	if err != nil {
		return edit{}, err
	}
	// Asked at a name that an import brought in, TypeScript only gives the import an alias.
	if names.LanguageOf(c.Path) == names.Script && isImported(use) {
		if use, err = c.declarationOf(ctx, subject, use); err != nil {
			return edit{}, err
		}
	}
	old := use.File.Text.Slice(use.Start, use.End)
	if strings.HasPrefix(old, "#") && !strings.HasPrefix(c.NewName, "#") {
		c.NewName = "#" + c.NewName
	}
	isMember := use.Role != names.Variable && use.Role != names.Imported && !use.IsShorthand()
	if err := names.Validate(names.LanguageOf(c.Path), c.NewName, isMember); err != nil {
		return edit{}, err
	}
	if old == c.NewName {
		return edit{}, model.Problemf(edits.NoEdits, "it is called %s already; give another new_name", old)
	}
	return c.renameAt(ctx, use, old)
}

func nameAt(file *names.File, subject analysis.Subject) (names.Use, error) {
	if !file.Text.Equal(subject.Source) {
		return names.Use{}, model.Problemf(model.Stale, "%s changed during the call; ask again", file.Path)
	}
	content, at := file.Text.String(), subject.Offset
	private := names.LanguageOf(file.Path) == names.Script
	if private && strings.HasPrefix(content[at:], "#") {
		at++
	}
	start, end := file.Text.WordAt(at)
	if start == end {
		return names.Use{}, model.Problemf(model.NotFound, "there is no name at line %d, column %d; point at one, or give symbol", subject.Line, subject.Column)
	}
	if private && strings.HasSuffix(content[:start], "#") {
		start--
	}
	return file.UseAt(start, end), nil
}

// isImported reports whether a file imports the use's name as it is.
func isImported(use names.Use) bool {
	return slices.ContainsFunc(use.File.Uses(use.Node.Text()), func(other names.Use) bool {
		return other.Role == names.Imported && other.Node.Field == "name" || other.IsShorthand() && other.Role == names.Access
	})
}

// declarationOf follows a use to the project's own declaration of that same name, if there is one.
func (c *call) declarationOf(ctx context.Context, subject analysis.Subject, use names.Use) (names.Use, error) {
	places, _, err := c.w.Analysis.Locate(ctx, subject, lsp.Definition)
	for _, place := range places {
		declared, err := c.w.Analysis.SubjectOf(place)
		if err != nil || declared.Name != subject.Name || declared.Path == c.Path || !c.w.Root.Owns(declared.Path) || strings.HasSuffix(declared.Path, ".d.ts") {
			continue
		}
		file, err := c.parse(ctx, declared.Path)
		if err != nil {
			return use, err
		}
		c.Path = declared.Path
		return nameAt(file, declared)
	}
	return use, err
}

func (c *call) renameAt(ctx context.Context, use names.Use, old string) (edit, error) {
	var notes []string
	inCheckout := func(path string) bool { return c.w.View.Checkout(path) == c.w.View.Checkout(c.Path) }
	title := fmt.Sprintf("Rename %s to %s", old, c.NewName)
	worked, err := c.askServer(ctx, lsp.Rename, title, old, func(ctx context.Context, session *lsp.Session, doc lsp.Document) ([]lsp.Step, error) {
		if !doc.Text.Equal(use.File.Text) {
			return nil, model.Problemf(model.Stale, "%s changed during the call; ask again", c.w.Root.Rel(c.Path))
		}
		if err := c.cover(ctx, session, old); err != nil {
			return nil, err
		}
		steps, err := session.Rename(ctx, doc, use.Start, c.NewName)
		for _, gap := range session.Gaps() {
			notes = append(notes, gap.Reason)
		}
		if i := slices.IndexFunc(steps, func(step lsp.Step) bool { return !c.w.Root.Owns(step.Path) }); i >= 0 {
			_, refusal := c.w.Root.Resolve(steps[i].Path)
			return nil, model.Problemf(model.AsProblem(refusal).Code,
				"the rename is refused as a whole, since it would change %s, which is not one of the project's own files; keep this name", steps[i].Path)
		}
		return slices.DeleteFunc(steps, func(step lsp.Step) bool {
			if !inCheckout(step.Path) {
				notes = append(notes, c.w.Root.Rel(step.Path)+" uses the name too, but lies in another checkout and is left alone")
			}
			return !inCheckout(step.Path)
		}), err
	})
	worked.notes = page(notes, 0, 5)
	worked.Subject = &verify.Subject{Site: verify.Site{Path: c.Path, At: use.Start}, Old: old, New: c.NewName}
	return worked, err
}

// cover readies a session for a search that must reach each file with a word in it.
func (c *call) cover(ctx context.Context, session *lsp.Session, word string) error {
	routes, err := c.w.Servers.Routes(ctx, c.Path)
	if len(routes) == 0 {
		return err
	}
	files, err := c.spelling(ctx, word)
	if err != nil {
		return err
	}
	return analysis.Cover(ctx, routes[0], session, files.Items)
}

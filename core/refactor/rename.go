package refactor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/refactor/verify"
	"codeintel/core/symbols"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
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
	file := c.OwnFile(c.w)
	if route := c.routeAside(ctx, file); route != nil {
		c.w.Servers.WakeTrial(route, file) // while the shared server starts, to find the name
	}
	subject, err := c.subject(ctx)
	if err != nil {
		return edit{}, err
	}
	use, err := c.nameAt(ctx, subject)
	if err != nil {
		return edit{}, err
	}
	if use.Repeats != nil {
		use = use.File.UseOf(use.Repeats) // no server starts from a string
	}
	isPublic := c.Line > 0 && isExport(use)
	use, err = c.beyondAlias(ctx, subject, use, isPublic)
	if err != nil {
		return edit{}, err
	}
	traits := use.File.Traits()
	if traits.HasSigil(use.Text()) && !traits.HasSigil(c.NewName) {
		c.NewName = traits.Sigil + c.NewName
	}
	isMember := use.Role != names.Variable && use.Role != names.Imported && !use.Shorthand
	if err := use.File.Validate(c.NewName, isMember); err != nil {
		return edit{}, err
	}
	if use.Text() == c.NewName {
		return edit{}, model.Problemf(edits.NoEdits, "it is called %s already; give another new_name", c.NewName)
	}
	if packages, hasPackages := use.File.Rules.(names.Packages); hasPackages {
		if path := packages.Named(use, c.w.View.Exists); path != "" {
			name := strings.Replace(filepath.Base(path), use.Text(), c.NewName, 1)
			c.Path, c.NewPath = path, filepath.Join(filepath.Dir(path), name)
			return c.moveFile(ctx)
		}
	}
	return c.renameAt(ctx, use, isPublic)
}

// nameAt finds the name at a subject in the call's file.
func (c *call) nameAt(ctx context.Context, subject analysis.Subject) (names.Use, error) {
	file, err := c.parse(ctx, c.Path)
	if err != nil {
		return names.Use{}, err
	}
	if !file.Text.Equal(subject.Source) {
		return names.Use{}, project.Changed(c.w.Root.Rel(c.Path))
	}
	use, found := file.NameAt(subject.Offset)
	if !found {
		return use, model.Problemf(model.NotFound,
			"there is no name at %s, column %d; point at one, or give symbol",
			subject.LineInWords(), subject.Shown().Column)
	}
	return use, nil
}

// beyondAlias follows an imported or exported name to the project's own declaration of it,
// where the server would otherwise only give it an alias.
func (c *call) beyondAlias(
	ctx context.Context, subject analysis.Subject, use names.Use, isExport bool,
) (names.Use, error) {
	aliases, hasAliases := use.File.Rules.(names.Aliases)
	if !hasAliases || !isExport && !aliases.IsImported(use) {
		return use, nil
	}
	places, err := c.w.Analysis.Places(ctx, subject, lsp.Definition) // the rename's own search reports gaps
	if err != nil {
		return use, err
	}
	for _, place := range places.Items {
		if place.Path == c.Path && !isExport || !c.w.View.Owns(place.Path) || aliases.OnlyDescribes(place.Path) {
			continue
		}
		declared, err := c.w.Analysis.SubjectOf(place)
		if err == nil && declared.Name == subject.Name {
			c.Path = declared.Path
			return c.nameAt(ctx, declared)
		}
	}
	return use, nil
}

func (c *call) renameAt(ctx context.Context, use names.Use, isPublic bool) (edit, error) {
	const shownNotes = 5
	var notes []string
	ask := func(ctx context.Context, session *lsp.Session, doc lsp.Document) ([]lsp.Step, error) {
		if !doc.Text.Equal(use.File.Text) {
			return nil, project.Changed(c.w.Root.Rel(c.Path))
		}
		steps, err := session.Rename(ctx, doc, use.Start, c.NewName)
		if err != nil {
			return nil, err
		}
		steps, notes, err = c.withinCheckout(steps)
		return steps, err
	}
	old := use.Text()
	title := fmt.Sprintf("Rename %s to %s", old, c.NewName)
	worked, err := c.askServer(ctx, lsp.Rename, title, old, c.searching(ask, old))
	if c.canDoWithoutServer(use, err) {
		err = c.renameDeclaration(ctx, use, err)
	}
	if err == nil {
		err = c.tidyRename(ctx, old, isPublic)
	}
	if err == nil {
		err = c.rewordMarkup(ctx, old)
	}
	worked.notes = page(notes, 0, shownNotes)
	worked.Subject = &verify.Subject{Place: verify.Place{Path: c.Path, At: use.Start}, Old: old, New: c.NewName}
	return worked, err
}

// withinCheckout leaves out a rename's steps in other checkouts, and refuses one that would change a dependency.
func (c *call) withinCheckout(steps []lsp.Step) (kept []lsp.Step, notes []string, err error) {
	if i := slices.IndexFunc(steps, func(step lsp.Step) bool { return !c.w.Root.Owns(step.Path) }); i >= 0 {
		_, refusal := c.w.Root.Resolve(steps[i].Path)
		return nil, nil, model.Problemf(model.AsProblem(refusal).Code, "the rename is refused as a whole, "+
			"since it would change %s, which is not one of the project's own files; keep this name", steps[i].Path)
	}
	for _, step := range steps {
		if c.w.View.Checkout(step.Path) == c.w.View.Checkout(c.Path) {
			kept = append(kept, step)
			continue
		}
		name := c.w.Root.Rel(step.Path)
		notes = append(notes, name+" uses the name too, but lies in another checkout and is left alone")
	}
	return kept, notes, nil
}

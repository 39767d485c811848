package refactor

import (
	"context"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/reshape"
	"codeintel/lang"
	"codeintel/lsp"
)

var (
	inlineCalls    = []*lazy.Regexp{lazy.MustCompile(`(?i)call`)}
	inlineAnything = []*lazy.Regexp{lazy.MustCompile(`(?i)all callers`), lazy.MustCompile(`(?i)inline`)}
)

func (c *call) inline(ctx context.Context) (edit, error) {
	subject, err := c.subjectBeyondImports(ctx)
	if err != nil {
		return edit{}, err
	}
	title := "Inline " + subject.Name
	if lang.ReshapingOf(c.Path) == nil {
		r := c.restructuring(ctx)
		return r.finish(title, r.inTrial(func(ctx context.Context, session *lsp.Session) error {
			return r.refactor(ctx, session, r.draft.Original(c.Path), subject.Offset, subject.Offset, lsp.Inline, inlineAnything)
		}))
	}
	r, f, name, err := c.declaredBy(ctx, subject)
	if err != nil {
		return edit{}, err
	}
	fn, isFunction := f.Lang.Function(f, name)
	if isFunction && f.Lang.Body != nil && fn.Body != nil {
		if _, err := f.Lang.Body(r.draft, fn); err != nil { // which spares the search
			return edit{}, err
		}
	}
	var uses []reshape.Place
	if isFunction {
		uses, err = r.usesOfFamily(fn)
	} else if ref := f.Ref(name); ref != nil && !ref.Variable.IsLocal() {
		var found []model.Location
		found, err = r.uses(f, name)
		uses = r.places(found)
	}
	switch {
	case err != nil:
	case !isFunction:
		err = reshape.InlineVariable(r.draft, f, name, uses)
	case f.Lang.Body != nil:
		err = reshape.InlineFunction(r.draft, fn, uses)
	default:
		err = r.inlineByServer(fn, uses)
	}
	r.accountForSearches(anyUse)
	return r.finish(title, err)
}

// inlineByServer has the server inline one call after the other, each in the text that those before have left.
func (r *restructuring) inlineByServer(fn reshape.Function, uses []reshape.Place) error {
	calls, err := r.draft.Calls(fn, uses)
	if err != nil {
		return err
	}
	for _, place := range calls {
		before, name := r.draft.At(place)
		if name.Text() != fn.Name.Text() {
			return model.Problemf(model.Unsupported, "the calls of %s in %s lie too close together; inline them by hand",
				fn.Name.Text(), r.draft.Name(place.Path))
		}
		err := r.inTrial(func(ctx context.Context, session *lsp.Session) error {
			return r.refactor(ctx, session, before, name.Start, name.End, lsp.Inline, inlineCalls)
		})
		if err != nil {
			return err
		}
	}
	return reshape.RemoveInlined(r.draft, fn)
}

// onlyRespaces reports whether an edit changes nothing but white space.
func onlyRespaces(content string, change model.TextEdit) bool {
	squeezed := func(s string) string { return strings.Join(strings.Fields(strings.TrimPrefix(s, "\uFEFF")), "") }
	return squeezed(content[change.Start:change.End]) == squeezed(change.NewText)
}

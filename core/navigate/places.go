package navigate

import (
	"context"

	"codeintel/core/symbols"
	"codeintel/core/workspace"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// Places is a list of locations.
type Places struct{ List[model.Location] }

// Text groups them by file and enclosing symbol.
func (p Places) Text() string {
	lines := p.heading()
	lines.Locations(p.Items)
	lines.Gaps(p.Gaps)
	return lines.String()
}

func places(ctx context.Context, w *workspace.Workspace, noun string, subject symbols.Subject, found []model.Location, gaps model.Gaps, page Page) Places {
	list := newList(noun, &subject, found, gaps, page)
	symbols.Annotate(ctx, w, list.Items)
	return Places{list}
}

// unresolved keeps "the server does not know what this is" from reading as "there are none".
var unresolved = model.Gap{Kind: model.GapUnresolved, Reason: "the server cannot tell what stands there; check the position, the imports and the diagnostics"}

// Definition finds where the subject is declared.
func Definition(ctx context.Context, w *workspace.Workspace, subject symbols.Subject, page Page) (Places, error) {
	found, gaps, err := symbols.Locate(ctx, w, subject, lsp.Definition)
	switch {
	case len(found) == 0 && subject.Kind != "":
		found = []model.Location{subject.Location} // some servers have nothing to say at a declaration
	case len(found) == 0:
		gaps = append(gaps, unresolved)
	}
	return places(ctx, w, "definition", subject, found, gaps, page), err
}

// TypeDefinition finds where the subject's type is declared.
func TypeDefinition(ctx context.Context, w *workspace.Workspace, subject symbols.Subject, page Page) (Places, error) {
	found, gaps, err := symbols.Locate(ctx, w, subject, lsp.TypeDefinition)
	return places(ctx, w, "type definition", subject, found, gaps, page), err
}

// References finds every use of the subject, and its declaration.
func References(ctx context.Context, w *workspace.Workspace, subject symbols.Subject, page Page) (Places, error) {
	found, gaps, err := symbols.Find(ctx, w, subject, lsp.References)
	if len(found) == 0 {
		gaps = append(gaps, unresolved)
	} else if err == nil {
		gaps, err = addUnseen(ctx, w, subject, found, gaps, blindSpots, untypedUses, foreignUses)
	}
	return places(ctx, w, "reference", subject, found, gaps, page), err
}

// unseenUses looks in the text for uses that a server leaves out of those found without saying so.
type unseenUses func(ctx context.Context, w *workspace.Workspace, subject symbols.Subject, found []model.Location) (model.Gaps, error)

func addUnseen(ctx context.Context, w *workspace.Workspace, subject symbols.Subject, found []model.Location, gaps model.Gaps, searches ...unseenUses) (model.Gaps, error) {
	for _, search := range searches {
		unseen, err := search(ctx, w, subject, found)
		if err != nil {
			return gaps, err
		}
		gaps = append(gaps, unseen...)
	}
	return gaps, nil
}

// Implementations finds what implements or overrides the subject.
func Implementations(ctx context.Context, w *workspace.Workspace, subject symbols.Subject, page Page) (Places, error) {
	found, gaps, err := symbols.Find(ctx, w, subject, lsp.Implementation)
	if model.Is(err, model.Unsupported) {
		found, gaps, err = deriveImplementations(ctx, w, subject)
	}
	return places(ctx, w, "implementation", subject, found, gaps, page), err
}

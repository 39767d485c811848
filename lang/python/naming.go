package python

import (
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/lang/python/pynames"
)

var (
	_ lang.DeclarationLayouts = Language{}
	_ lang.ModuleMoves        = Language{}
	_ lang.Relinks            = Language{}
)

// NamingRules implements lang.Naming.
func (Language) NamingRules() names.Rules { return pynames.Rules{} }

// DeclarationLayout implements lang.DeclarationLayouts.
func (Language) DeclarationLayout() names.Layout { return pynames.Layout{} }

// MoveModule implements lang.ModuleMoves, since Pyright does not offer to update imports.
func (Language) MoveModule(view *project.View, from, to string) (names.Move, string) {
	return pynames.PlanMove(view.Root.String(), view.Exists, from, to)
}

// Relink implements lang.Relinks for a folder.
func (Language) Relink(view *project.View, move root.Move, sample string) (*names.Relink, string) {
	if sample == move.From {
		return nil, ""
	}
	return pynames.Relink(view, move)
}

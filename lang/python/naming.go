package python

import (
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/lang"
	"codeintel/lang/python/pynames"
)

var (
	_ lang.DeclarationLayouts = Language{}
	_ lang.ModuleMoves        = Language{}
)

// NamingRules implements lang.Naming.
func (Language) NamingRules() names.Rules { return pynames.Rules{} }

// DeclarationLayout implements lang.DeclarationLayouts.
func (Language) DeclarationLayout() names.Layout { return pynames.Layout{} }

// MoveModule implements lang.ModuleMoves, since Pyright does not offer to update imports.
func (Language) MoveModule(view *project.View, from, to string) (names.Move, string) {
	return pynames.PlanMove(view.Root.String(), view.Exists, from, to)
}

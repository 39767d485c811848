package typescript

import (
	"codeintel/internal/names"
	"codeintel/lang"
	"codeintel/lang/typescript/tsnames"
)

var _ lang.DeclarationLayouts = Language{}

// NamingRules implements lang.Naming.
func (Language) NamingRules() names.Rules { return tsnames.Rules{} }

// DeclarationLayout implements lang.DeclarationLayouts.
func (Language) DeclarationLayout() names.Layout { return tsnames.Layout{} }

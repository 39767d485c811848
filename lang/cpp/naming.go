package cpp

import (
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/lang/cpp/cppnames"
)

var _ lang.Relinks = Language{}

// NamingRules implements lang.Naming.
func (Language) NamingRules() names.Rules { return cppnames.Rules{} }

// Relink implements lang.Relinks, since clangd does not offer to update includes.
func (Language) Relink(view *project.View, move root.Move, _ string) (*names.Relink, string) {
	return cppnames.Relink(view, move), ""
}

package rust

import (
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/lang/rust/rustnames"
)

var _ lang.Relinks = Language{}

// NamingRules implements lang.Naming.
func (Language) NamingRules() names.Rules { return rustnames.Rules{} }

// Relink implements lang.Relinks, since rust-analyzer follows only a module that keeps its parent.
func (Language) Relink(view *project.View, move root.Move, _ string) (*names.Relink, string) {
	return rustnames.Relink(view, move)
}

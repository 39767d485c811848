package golang

import (
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/lang/golang/gonames"
)

var _ lang.Relinks = Language{}

// NamingRules implements lang.Naming.
func (Language) NamingRules() names.Rules { return gonames.Rules{} }

// Relink implements lang.Relinks for a folder, since imports name nothing smaller.
func (Language) Relink(view *project.View, move root.Move, sample string) (*names.Relink, string) {
	if sample == move.From {
		return nil, ""
	}
	return gonames.Relink(view, move)
}

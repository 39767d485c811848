package golang

import (
	"codeintel/internal/names"
	"codeintel/lang"
	"codeintel/lang/golang/gonames"
)

var _ lang.Naming = Language{}

// NamingRules implements lang.Naming.
func (Language) NamingRules() names.Rules { return gonames.Rules{} }

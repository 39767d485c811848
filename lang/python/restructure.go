package python

import (
	"codeintel/internal/reshape"
	"codeintel/lang"
	"codeintel/lang/python/pyreshape"
)

var (
	_ lang.Restructuring = Language{}

	reshaping = pyreshape.New(func(module string) bool { return standardModules[module] })
)

// Reshaping implements lang.Restructuring.
func (Language) Reshaping() *reshape.Language { return reshaping }

package golang

import (
	"codeintel/internal/reshape"
	"codeintel/lang"
	"codeintel/lang/golang/goreshape"
)

var (
	_ lang.Restructuring = Language{}

	reshaping = goreshape.New()
)

// Reshaping implements lang.Restructuring.
func (Language) Reshaping() *reshape.Language { return reshaping }

package typescript

import (
	"codeintel/internal/reshape"
	"codeintel/lang"
	"codeintel/lang/typescript/tsreshape"
)

var (
	_ lang.Restructuring = Language{}

	reshaping = tsreshape.New()
)

// Reshaping implements lang.Restructuring.
func (Language) Reshaping() *reshape.Language { return reshaping }

// Package csharp holds what is particular to C#.
package csharp

import "codeintel/lang"

// Language is C#'s part of the seam.
type Language struct{}

func init() { lang.Register("csharp", Language{}) }

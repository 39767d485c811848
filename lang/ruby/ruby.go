// Package ruby holds what is particular to Ruby.
package ruby

import "codeintel/lang"

// Language is Ruby's part of the seam.
type Language struct{}

func init() { lang.Register("ruby", Language{}) }

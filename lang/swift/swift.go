// Package swift holds what is particular to Swift.
package swift

import "codeintel/lang"

// Language is Swift's part of the seam.
type Language struct{}

func init() { lang.Register("swift", Language{}) }

// Package golang holds what is particular to Go.
package golang

import "codeintel/lang"

// Language implements the parts of the seam that Go needs, one in each file.
type Language struct{}

func init() {
	lang.Register("go", Language{})
}

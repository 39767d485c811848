// Package cpp holds what is particular to C and C++.
package cpp

import "codeintel/lang"

// Language implements the parts of the seam that C and C++ need code for, one in each file.
type Language struct{}

func init() {
	lang.Register("c", Language{})
	lang.Register("cpp", Language{})
}

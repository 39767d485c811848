// Package python holds what is particular to Python.
package python

import "codeintel/lang"

// Language implements the parts of the seam that Python needs, one in each file.
type Language struct{}

func init() {
	lang.Register("python", Language{})
}

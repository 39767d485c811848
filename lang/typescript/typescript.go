// Package typescript holds what is particular to TypeScript and JavaScript.
package typescript

import "codeintel/lang"

// Language implements the parts of the seam that TypeScript and JavaScript need code for, one in each file.
type Language struct{}

func init() {
	lang.Register("typescript", Language{})
}

// Package java holds what is particular to Java.
package java

import "codeintel/lang"

// Language implements the parts of the seam that Java needs, one in each file.
type Language struct{}

func init() {
	lang.Register("java", Language{})
}

// Package php holds what is particular to PHP.
package php

import "codeintel/lang"

// Language is PHP's part of the seam.
type Language struct{}

func init() { lang.Register("php", Language{}) }

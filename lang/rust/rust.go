// Package rust holds what is particular to Rust.
package rust

import "codeintel/lang"

// Language implements the parts of the seam that Rust needs, one in each file.
type Language struct{}

func init() {
	lang.Register("rust", Language{})
}

package golang

import (
	"codeintel/internal/tidy"
	"codeintel/lang/golang/gotidy"
)

// ImportFixer implements lang.ImportFixes.
func (Language) ImportFixer() tidy.Imports { return gotidy.Imports{} }

// UsageRules implements lang.UnusedCode.
func (Language) UsageRules() tidy.Usage { return gotidy.Usage{} }

package python

import (
	"codeintel/internal/tidy"
	"codeintel/lang/python/pytidy"
)

// ImportFixer implements lang.ImportFixes.
func (Language) ImportFixer() tidy.Imports { return pytidy.Imports{Standard: standardModules} }

// UsageRules implements lang.UnusedCode.
func (Language) UsageRules() tidy.Usage { return pytidy.Usage{} }

package typescript

import (
	"codeintel/internal/tidy"
	"codeintel/lang/typescript/tstidy"
)

// ImportFixer implements lang.ImportFixes.
func (Language) ImportFixer() tidy.Imports { return tstidy.Imports{} }

// UsageRules implements lang.UnusedCode.
func (Language) UsageRules() tidy.Usage { return tstidy.Usage{} }

package lang

import "codeintel/internal/tidy"

// ImportFixes is the part of a language whose imports can be fixed.
type ImportFixes interface {
	Naming
	ImportFixer() tidy.Imports
}

// ImportFixerOf gives that part of a file's language, or nil.
func ImportFixerOf(path string) tidy.Imports {
	if part, found := partFor[ImportFixes](path); found {
		return part.ImportFixer()
	}
	return nil
}

// UnusedCode is the part of a language in which unused declarations and files can be found.
type UnusedCode interface {
	ImportFixes
	UsageRules() tidy.Usage
}

// UsageRulesOf gives that part of a file's language, or nil.
func UsageRulesOf(path string) tidy.Usage {
	if part, found := partFor[UnusedCode](path); found {
		return part.UsageRules()
	}
	return nil
}

package lang

import "codeintel/internal/reshape"

// Restructuring is the part of a language whose signatures can be changed, whose declarations can be
// moved, and whose extractions and inlinings are checked for their behaviour. It needs a grammar.
type Restructuring interface {
	Naming
	Reshaping() *reshape.Language
}

// ReshapingOf gives that part of a file's language, or nil. There is then only what its server offers.
func ReshapingOf(path string) *reshape.Language {
	if part, found := partFor[Restructuring](path); found {
		return part.Reshaping()
	}
	return nil
}

// ImportCycle is the code of an Oversights finding about modules that import each other, and so fail to load.
const ImportCycle = "import-cycle"

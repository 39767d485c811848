package lang

import (
	"codeintel/internal/facts"
	"codeintel/internal/root"
)

// SearchPath is where one project's checker looks for the modules that absolute imports name.
type SearchPath struct {
	// Roots hold source, inside the root or not. Installed hold packages that come with manifests.
	Roots, Installed []string
	// Renamed maps a module to a file or folder that has another name.
	Renamed map[string]string
}

// Surroundings is what a language needs to follow imports beyond a project's own files.
type Surroundings struct {
	Disk *Disk
	Root root.Root
	Env  root.Env
	// Owns reports whether a file, present or not, is the project's own.
	Owns func(path string) bool
	// LinksOut lists the project's symbolic links that lead outside. It owns nothing behind them.
	LinksOut []string
	// Manifests lists the files that configure the language, and SearchPaths has one for each project.
	Manifests   func() []string
	SearchPaths func() []SearchPath
}

// Locator lists the files that an import may name. Where the importer is the project's own, it
// may leave out the project's files. It leaves out an installed package unless the manifests say
// that it depends on the project, so that the rest are never read.
type Locator func(importer string, imported facts.Import) []string

// Outsides is the part of a language in which code outside the project can import the project's.
type Outsides interface {
	// ImportsIn finds a file's imports without parsing it. It may find too many.
	ImportsIn(content string) []facts.Import
	// Locator serves one search. It is nil if no import can lead out of the project and back.
	Locator(s Surroundings) Locator
}

// OutsidesOf returns that part of a language.
func OutsidesOf(language string) (Outsides, bool) { return partOf[Outsides](language) }

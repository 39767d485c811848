// Package codeintel holds no logic; the program is cmd/codeintel. It embeds the data files
// of lang/ from here, so that the packages below lang can read them without importing it.
package codeintel

import "embed"

// LanguageFiles holds the catalogue entry of each language, as lang/NAME/language.yaml, and its queries.
//
//go:embed lang/*/language.yaml lang/*/*.scm
var LanguageFiles embed.FS

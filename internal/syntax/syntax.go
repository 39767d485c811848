// Package syntax turns the bytes of one file into facts. Native parsers run only
// in worker processes, so a crash or a hang costs one file. What is particular
// to a language is data, under queries/. It never looks at a second file.
package syntax

import (
	"path"
	"strings"
)

var languageByExtension = map[string]string{
	".py": "python", ".pyi": "python", ".pyw": "python",
	".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx",
	".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascript",
	".vue": "vue", ".svelte": "svelte",
	".go": "go", ".rs": "rust", ".java": "java", ".cs": "csharp",
	".c": "c", ".h": "cpp", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp", ".hxx": "cpp",
	".rb": "ruby", ".rake": "ruby", ".php": "php", ".kt": "kotlin", ".kts": "kotlin", ".swift": "swift",
	".sh": "bash", ".bash": "bash",
}

// LanguageOf names the language of a path, or returns "" if it has no parser.
// Manifests that the graph needs, such as go.mod, count as languages too: their
// facts hold settings and no definitions.
func LanguageOf(file string) string {
	name := path.Base(file)
	extension := strings.ToLower(path.Ext(name))
	switch {
	case manifests[name] != nil:
		return name
	case extension == ".json" && (strings.Contains(name, "tsconfig") || strings.HasPrefix(name, "jsconfig")):
		return "tsconfig.json"
	}
	return languageByExtension[extension]
}

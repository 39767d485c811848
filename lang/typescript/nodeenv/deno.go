package nodeenv

import (
	"path/filepath"
	"slices"
	"strconv"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

// DenoConfigOf is the deno.json that governs a file, or "". Beside Node's own settings it governs none.
func DenoConfigOf(path, checkout string) string {
	for dir := range upward(filepath.Dir(path), checkout) {
		for _, name := range []string{"package.json", "tsconfig.json", "jsconfig.json", "deno.json", "deno.jsonc"} {
			switch config := filepath.Join(dir, name); {
			case !isFile(config):
			case name == "deno.json" || name == "deno.jsonc":
				return config
			default:
				return ""
			}
		}
	}
	return ""
}

// SyntaxOfDeno keeps the syntax errors of Deno code. Its imports, globals and so its types are not Node's.
func SyntaxOfDeno(r root.Root, config string, found []model.Diagnostic) (kept []model.Diagnostic, off string) {
	const firstSemanticCode = 2000
	kept = slices.DeleteFunc(slices.Clone(found), func(d model.Diagnostic) bool {
		code, _ := strconv.Atoi(d.Code)
		return code >= firstSemanticCode
	})
	return kept, r.Rel(config) + " makes this Deno code, which was checked for syntax only; run `deno check`"
}

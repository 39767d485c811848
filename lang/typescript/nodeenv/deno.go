package nodeenv

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

var (
	denoShebang = lazy.MustCompile(`^#!.*[/ ]deno(\s|$)`)
	denoImport  = lazy.MustCompile(`(?m)^(?:import\s*|(?:import|export|\}).*\bfrom\s*)` +
		`["']((?:npm:|jsr:)[^"'\n]+)["']`)
)

// SignOfDeno says what makes a file Deno code, or is "". Under Node's own settings only a shebang does:
// an import in Deno's form is a mistake there.
func SignOfDeno(r root.Root, path, source, checkout string) string {
	config := nearestConfig(path, checkout)
	if strings.HasPrefix(filepath.Base(config), "deno.") {
		return r.Rel(config)
	}
	if denoShebang.MatchString(source) {
		return "its shebang"
	}
	if config != "" {
		return ""
	}
	if imported := denoImport.FindStringSubmatch(source); imported != nil {
		return "the import of " + imported[1]
	}
	return ""
}

// nearestConfig is the file of Node's or Deno's settings that governs a file, or "". In one folder, Node's wins.
func nearestConfig(path, checkout string) string {
	for dir := range upward(filepath.Dir(path), checkout) {
		for _, name := range []string{"package.json", "tsconfig.json", "jsconfig.json", "deno.json", "deno.jsonc"} {
			if config := filepath.Join(dir, name); isFile(config) {
				return config
			}
		}
	}
	return ""
}

// SyntaxOfDeno keeps the syntax errors of Deno code. Its imports, globals and so its types are not Node's.
func SyntaxOfDeno(sign string, found []model.Diagnostic) (kept []model.Diagnostic, off string) {
	const firstSemanticCode = 2000
	kept = slices.DeleteFunc(slices.Clone(found), func(d model.Diagnostic) bool {
		code, _ := strconv.Atoi(d.Code)
		return code >= firstSemanticCode
	})
	return kept, sign + " makes this Deno code, which was checked for syntax only; run `deno check`"
}

package nodeenv

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

var (
	// One comment, with the space before it. TypeScript reads a pragma only from a line comment.
	leadingComment = lazy.MustCompile(`^[\s\p{Z}]*(?:(//[^\r\n]*)|(?s:/\*.*?\*/))`)
	checkPragma    = lazy.MustCompile(`(?i)^///?\s*@ts-(check|nocheck)(?:[\s:]|$)`)
	declarations   = lazy.MustCompile(`\.d\.(?:[cm]?ts|[^./]+\.ts)$`)

	javaScriptExtensions = []string{".js", ".jsx", ".mjs", ".cjs"}
)

// Checks says how far TypeScript checks a file.
type Checks struct {
	// SyntaxOnly: the file is JavaScript, and nobody has asked for its types to be checked.
	SyntaxOnly bool
	// Off says what switches the checks off, and which settings are lost.
	Off []string
}

// ChecksOf reads a file's leading comments and the settings that it is checked with.
func ChecksOf(r root.Root, path, content, checkout string) Checks {
	var checks Checks
	s, pragma := settingsFor(path, checkout), leadingPragma(content)
	switch {
	case slices.Contains(javaScriptExtensions, filepath.Ext(path)) && pragma != "check" && !s.enabled("checkJs"):
		checks.SyntaxOnly = true
	case pragma == "nocheck":
		checks.Off = []string{"`// @ts-nocheck` at the top leaves only syntax checked; remove it to have types checked"}
	case s.enabled("noCheck"):
		checks.Off = []string{r.Rel(s.options["noCheck"].file) + " sets noCheck, so only syntax was checked"}
	case s.enabled("skipLibCheck") && declarations.MatchString(path):
		checks.Off = []string{
			"skipLibCheck holds under " + r.Rel(s.options["skipLibCheck"].file) +
				", so declaration files are checked for syntax only",
		}
	}
	for _, name := range s.absent {
		checks.Off = append(checks.Off, "the settings extend "+name+", which is not there, so its options do not apply")
	}
	for _, file := range s.unparsed {
		checks.Off = append(checks.Off, r.Rel(file)+" cannot be parsed, so some of its options may not apply; correct it")
	}
	for _, rejected := range s.rejected {
		options := model.Some(rejected.options, 3)
		checks.Off = append(checks.Off, "TypeScript ignores part of "+r.Rel(rejected.file)+" ("+options+"); correct it")
	}
	return checks
}

// leadingPragma is "check", "nocheck" or "": the last that a comment before all code asks for.
func leadingPragma(content string) string {
	content = strings.TrimPrefix(content, text.BOM)
	if strings.HasPrefix(content, "#!") {
		_, content, _ = strings.Cut(content, "\n")
	}
	pragma := ""
	for {
		comment := leadingComment.FindStringSubmatch(content)
		if comment == nil {
			return pragma
		}
		if match := checkPragma.FindStringSubmatch(comment[1]); match != nil {
			pragma = strings.ToLower(match[1])
		}
		content = content[len(comment[0]):]
	}
}

package tsnames

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var (
	// resolver is a function that reads its first argument as a path from the calling file.
	resolver = lazy.MustCompile(
		`^(require(\.resolve|\.context)?|import(\.meta\.(resolve|glob))?|proxyquire|esmock)$` +
			`|^(vi|jest|mock)\.(\w*[mM]ock\w*|(import|require)Actual|module)$`)
	runtimeExtensions = []string{".js", ".mjs", ".cjs", ".jsx"}
)

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func isRelative(path string) bool {
	return path == "." || path == ".." || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../")
}

// contentOf is the text of a string without its quotes, or of a style's URL without its parentheses.
func contentOf(literal *syntax.Node) string { return unquote(strings.Trim(literal.Text(), "()")) }

func unquote(literal string) string { return strings.Trim(literal, "\"'`") }

// isSpecifier reports whether a string is, or starts, a path that is resolved from the file that holds it.
func isSpecifier(literal *syntax.Node) bool {
	n := literal
	for n.Up().Is("array") || n.Up().Is("binary_expression") && n.Field == "left" {
		n = n.Up()
	}
	arguments := names.Parts(n.Up())
	if !n.Up().Is("arguments") || arguments[0] != n {
		return literal.Field == "source"
	}
	call := n.Up().Up()
	isURL := call.Child("constructor").Text() == "URL" && names.Nth(arguments, 1).Text() == "import.meta.url"
	return isURL || resolver.MatchString(call.Child("function").Text())
}

// relative writes a path as a file in dir imports it.
func relative(dir, path string) string {
	rel, _ := filepath.Rel(dir, path) // both are absolute
	if isRelative(rel) {
		return rel
	}
	return "./" + rel
}

// checkPath makes a relative path lead where it did, if the server has not.
func (h *moveSearch) checkPath(file *names.File, literal *syntax.Node) {
	written := contentOf(literal)
	dir, newDir := filepath.Dir(file.Path), filepath.Dir(h.Place(file.Path))
	if rewritten := h.Rewritten(file, literal); rewritten != literal.Text() {
		h.checkEnding(file, literal, newDir, unquote(rewritten))
		return
	}
	path, _, _ := strings.Cut(written, "?")
	if literal.Field == "source" && literal.Up().Up() == nil { // a URL in markup can name a part of its file
		path, _, _ = strings.Cut(path, "#")
	}
	computed := strings.IndexAny(path, "*{")
	if computed >= 0 || literal.Up().Is("binary_expression") {
		if computed >= 0 {
			path = path[:computed]
		}
		path = path[:strings.LastIndex(path, "/")+1]
	}
	isPunctuation := !strings.Contains(path, "/") && !isSpecifier(literal) // as in split(".")
	if !isRelative(path) || isPunctuation {
		return
	}
	target := filepath.Join(dir, path)
	newTarget, isMoved := h.follow(target)
	if strings.HasSuffix(path, "/") {
		newTarget, isMoved = h.Folders.Place(target), h.Folders.Carry(target)
	}
	// Any other path may well start from the folder in which the program runs.
	liesBeside := dir != h.View.Root.String() && strings.Trim(path, "./") != "" && h.View.Exists(target)
	matters := isMoved || dir != newDir && (isSpecifier(literal) || liesBeside)
	if !matters || filepath.Join(newDir, path) == newTarget {
		return
	}
	replacement := relative(newDir, newTarget)
	if strings.HasSuffix(path, "/") {
		replacement += "/"
	}
	start := literal.Start + model.Offset(strings.Index(literal.Text(), path))
	if isBare := start == literal.Start; isBare && strings.ContainsAny(replacement, " '=<>`") {
		path, replacement = written, `"`+replacement+written[len(path):]+`"`
	}
	h.found = append(h.found, names.Hazard{
		Kind: names.NamedInString, Why: "this path may no longer lead to its file",
		Use:         file.UseAt(start, start+model.Offset(len(path))),
		Replacement: replacement, Certain: isSpecifier(literal),
	})
}

// follow gives the new place of what an import's path names, in the same manner of writing.
func (h *moveSearch) follow(target string) (newTarget string, isMoved bool) {
	isIndex := func(path string) bool { return filepath.Base(stem(path)) == "index" }
	extension := filepath.Ext(target)
	switch {
	case len(h.Folders) > 0:
		// An import takes a file of the same name before a folder.
		if target != h.From || !h.namesScript(target) {
			return h.Folders.Place(target), h.Folders.Carry(target)
		}
	case target == h.From:
		return h.To, true
	case h.onlyExactPaths:
	case slices.Contains(runtimeExtensions, extension) && stem(target) == stem(h.From) && !h.View.Exists(target):
		return stem(h.To) + extension, true
	case target == filepath.Dir(h.From) && isIndex(h.From) && isIndex(h.To):
		return filepath.Dir(h.To), true
	case target == stem(h.From), target == filepath.Dir(h.From) && isIndex(h.From):
		return stem(h.To), true
	}
	return target, false
}

// namesScript reports whether an import of a path without an extension finds a script.
func (h *moveSearch) namesScript(target string) bool {
	return slices.ContainsFunc([]string{".ts", ".tsx", ".js", ".jsx"},
		func(extension string) bool { return h.View.Exists(target + extension) })
}

// checkEnding looks at a path that the server wrote. In an ES module, Node adds no extension to it.
func (h *moveSearch) checkEnding(file *names.File, literal *syntax.Node, dir, rewritten string) {
	isRun := func(path string) bool { return slices.Contains(runtimeExtensions, filepath.Ext(path)) }
	written := contentOf(literal)
	wasExact := strings.HasPrefix(written, "#") || isRun(written)
	if !wasExact || !isRelative(rewritten) || isRun(rewritten) || h.moduleType(file.Path) != "module" {
		return
	}
	target, end := filepath.Join(dir, rewritten), literal.End-1
	switch {
	case len(h.Folders) > 0:
		h.found.Add(names.Convention, file.UseOf(literal), "Node cannot load %s without its extension", rewritten)
	case target == stem(h.To) && isRun(h.To):
		h.found = append(h.found, names.Hazard{
			Kind: names.NamedInString, Use: file.UseAt(end, end), Replacement: filepath.Ext(h.To), Certain: true,
		})
	case target != h.To:
		h.found.Add(names.Convention, file.UseOf(literal), "Node cannot load %s without its extension", rewritten)
	}
}

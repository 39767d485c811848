package verify

import (
	"path/filepath"
	"regexp"
	"strings"

	"codeintel/edits"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/text"
)

// span is a part of a file's text.
type span struct{ start, end model.Offset }

// checkPatterns flags the patterns, such as a test runner's or a build's, that a move takes a file out of.
func (r *run) checkPatterns(moved edits.File, file *names.File) {
	for _, at := range r.lostPatterns(moved, file) {
		use := file.UseAt(at.start, at.end)
		before, _ := use.Around()
		switch {
		case use.Role == names.PlainText && !commentLine.MatchString(before):
			r.flag(InSettings, use, "this pattern matches the old path, and not the new one")
		case use.Literal != nil && use.Role != names.Prose:
			r.flag(InString, use, "this pattern matches the old path, and not the new one")
		}
	}
}

// lostPatterns finds the words with a star that match a file's old path and not its new one.
func (r *run) lostPatterns(moved edits.File, file *names.File) []span {
	var lost []span
	content := file.Text.String()
	for end := 0; ; {
		star := strings.IndexByte(content[end:], '*')
		if star < 0 {
			return lost
		}
		start := end + len(strings.TrimRightFunc(content[end:end+star], isPatternRune))
		end = len(content) - len(strings.TrimLeftFunc(content[end+star:], isPatternRune))
		word := strings.TrimRight(content[start:end], ",")
		if !sharesWord(word, r.root.Rel(moved.Path)) {
			continue
		}
		pattern := compilePattern(word, file.Path)
		if pattern != nil && pattern.MatchString(moved.Path) && !pattern.MatchString(moved.NewPath) {
			lost = append(lost, span{model.Offset(start), model.Offset(start + len(word))})
		}
	}
}

func isPatternRune(r rune) bool { return text.IsWordRune(r) || strings.ContainsRune("*/.-{},", r) }

// sharesWord spares arithmetic and comments the cost of being compiled.
func sharesWord(pattern, path string) bool {
	if !strings.ContainsAny(pattern, "/.") {
		return false
	}
	for word := range text.Words(pattern) {
		if strings.Contains(path, word) {
			return true
		}
	}
	return false
}

var (
	patternSyntax = strings.NewReplacer(
		`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\{`, `(`, `\}`, `)`, `,`, `|`)
	// A mapping of paths, whose one star stands for any rest.
	pathMapping = lazy.MustCompile(`^[^*]*/\*(\.\w+)?$`)
)

// compilePattern reads a pattern as starting in any folder, since the file does not say where its tool runs.
// It returns nil for what is no pattern.
func compilePattern(word, holder string) *regexp.Regexp {
	expression := patternSyntax.Replace(regexp.QuoteMeta(strings.TrimLeft(word, "./")))
	if pathMapping.MatchString(word) && filepath.Ext(holder) == ".json" {
		expression = strings.Replace(expression, `[^/]*`, `.*`, 1)
	}
	if strings.HasPrefix(word, "./") && project.ClassOf(holder) != project.Source {
		expression = regexp.QuoteMeta(strings.TrimPrefix(filepath.Dir(holder), "/")) + "/" + expression
	}
	pattern, _ := regexp.Compile("/(" + expression + ")$")
	return pattern
}

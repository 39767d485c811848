package pyenv

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"codeintel/internal/lazy"
	"codeintel/internal/text"
)

var scriptBlock = lazy.MustCompile(`(?m)^# /// script\n((?:#(?: .*)?\n)+?)# ///$`)

// inlineDependencies are those that a script declares in a block of comments, as PEP 723 has it.
func inlineDependencies(script *text.Text) []string {
	if !strings.Contains(script.String(), "# /// script") {
		return nil
	}
	block := scriptBlock.FindStringSubmatch(script.Lines(1, script.LineCount()))
	if block == nil {
		return nil
	}
	var content strings.Builder
	for line := range strings.Lines(block[1]) {
		content.WriteString(strings.TrimPrefix(line, "#"))
	}
	var metadata struct{ Dependencies []string }
	_ = toml.Unmarshal([]byte(content.String()), &metadata) // a broken block declares nothing
	return requiredBy(metadata.Dependencies)
}

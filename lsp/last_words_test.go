package lsp

import (
	"strings"
	"testing"
)

func TestLastWordsLeaveOutMinifiedSource(t *testing.T) {
	stderr := strings.Repeat("var a=1;", 300) + "\n    ^^^\n\nSyntaxError: Unexpected end\n    at load (node:1)\n"
	if got := lastWords(stderr); got != "SyntaxError: Unexpected end" {
		t.Errorf("got %q", got)
	}
}

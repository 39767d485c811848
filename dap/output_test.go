package dap

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const secret = "QWERTYUIOP"

func knownSecrets() []string { return []string{secret} }

// However output is chunked, interleaved, read and trimmed, masking whole values leaves no part of one.
func TestOutputNeverSplitsASecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := output{secrets: knownSecrets}
		checkText := func(text string, _ bool) {
			if strings.ContainsAny(strings.ReplaceAll(text, secret, ""), secret) {
				t.Fatalf("part of the secret shows in %.200q", text)
			}
		}
		for range rapid.IntRange(1, 8).Draw(t, "writes") {
			cut := rapid.IntRange(0, len(secret)).Draw(t, "cut")
			o.add("stdout", "é"+secret[:cut])
			o.add("stderr", "between")
			checkText(o.unseen(rapid.IntRange(0, 30).Draw(t, "limit"), true))
			o.add("stdout", secret[cut:]+strings.Repeat(".", rapid.SampledFrom([]int{0, 3, OutputLimit - 4}).Draw(t, "filler")))
			checkText(o.last(OutputLimit))
			checkText(o.last(rapid.IntRange(0, 30).Draw(t, "limit")))
		}
	})
}

// Endless output is bounded, marked as cut, and keeps its end.
func TestOutputKeepsItsEnd(t *testing.T) {
	o := output{secrets: knownSecrets}
	for range 40_000 {
		o.add("stdout", "\x1b[31m"+secret+"é\x1b[0m")
	}
	o.add("stdout", "the end: Q")
	o.finish()
	text, truncated := o.last(OutputLimit)
	if !truncated || len([]rune(text)) > OutputLimit || !strings.HasSuffix(text, secret+"éthe end: Q") ||
		len(o.kept) > 8*OutputLimit {
		t.Errorf("kept %d bytes, truncated %v, ending %q", len(o.kept), truncated, text[len(text)-30:])
	}
	if first, _, _ := strings.Cut(text, "é"); first != "" && first != secret {
		t.Errorf("the output starts with %q", first)
	}
}

func TestAbbreviatedSecretsAreHidden(t *testing.T) {
	for shown, want := range map[string]string{
		`'key QWERTY... (length 9)`: `'key ***... (length 9)`,
		`"a QWERT…YUIOP b"`:         `"a ***…*** b"`,
		`"QWERTYU"...`:              `"***"...`,
		`"QWERTYUIOP"...`:           `"QWERTYUIOP"...`,
		`QWE... and QWERTY`:         `QWE... and QWERTY`,
	} {
		if got := secrets(knownSecrets).mend(shown); got != want {
			t.Errorf("%s became %s, want %s", shown, got, want)
		}
	}
}

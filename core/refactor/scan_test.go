package refactor_test

import (
	"testing"

	"codeintel/core/refactor/verify"
)

// The project's first file lies outside what the checker includes, so an event about it provokes no scan.
func TestASearchEndsAfterAFileComesWhereTheCheckerIncludesOnlySome(t *testing.T) {
	a := newAgent(t, map[string]string{
		"pyproject.toml": "[tool.pyright]\ninclude = [\"src\"]\n",
		"docs/conf.py":   "TITLE = 1\n",
		"src/lib.py":     "def f(a): ...\n",
	}, arguments{"verify_wait_ms": 0})
	change := arguments{"action": "change_signature", "symbol": "f", "add": "b", "pass": "2"}
	a.propose(change)
	a.write("src/user.py", "from lib import f\n\nf(1)\n")
	if p := a.propose(change); p.FileCount != 2 || p.Verdict != verify.Unchecked {
		t.Errorf("got\n%s", p.Text())
	}
}

package edits

import (
	"os/exec"
	"strings"
	"testing"
)

func TestGitAppliesTheDiffOfAFileWithControlCharactersInItsName(t *testing.T) {
	const name = "é\x1b \"a\"\\\n@@ b.py"
	r := tempRoot(t, map[string]string{name: "old\n"})
	draft, err := oldToNew(r, name)
	must(t, err)
	plan, err := draft.Plan()
	must(t, err)
	git := exec.Command("git", "apply")
	git.Dir, git.Stdin = r.String(), strings.NewReader(plan[0].Diff(r))
	if said, err := git.CombinedOutput(); err != nil || contentOf(r, name) != "newer\n" {
		t.Errorf("%v: %s\n%s", err, said, plan[0].Diff(r))
	}
}

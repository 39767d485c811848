package refactor_test

import (
	"slices"
	"strings"
	"testing"

	"codeintel/core/refactor"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

func TestActionsPastTheLimitAreCounted(t *testing.T) {
	s := newScripted(t, arguments{})
	s.script("codeAction", "["+strings.Join(slices.Repeat([]string{`{"title": "lazy", "data": 1}`}, 31), ",")+"]")
	listed := testbed.Decode[refactor.Actions](t, s.call("code_propose", arguments{"action": "actions", "path": "a.x"}))
	if len(listed.Actions) != 30 || listed.Omitted != 1 {
		t.Errorf("got %s", listed.Text())
	}
}

func TestTooMuchSourceToCheckNeedsAcceptance(t *testing.T) {
	s := newScripted(t, arguments{})
	s.write("old.txt", "")
	for _, name := range strings.Split("abcdefgh", "") {
		s.write(name+".py", "# old"+strings.Repeat(" ", text.MaxFileBytes-5))
	}
	s.write("more.py", "old")
	p := s.propose(arguments{"action": "move_file", "path": "old.txt", "new_path": "new.txt"})
	testbed.WantText(t, p.Text(), "over 16 MiB of source")
	s.refused(refactor.RisksNotAccepted, "code_apply", arguments{"proposal_id": p.ID})
}

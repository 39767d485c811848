package refactor_test

import (
	"os"
	"slices"
	"testing"

	"codeintel/core/refactor/verify"
	"codeintel/edits"
	"codeintel/internal/model"
)

// No server is needed for a folder that holds no source.
func TestAFolderOfAssetsMoves(t *testing.T) {
	a := newAgent(t, map[string]string{
		"art work/logo.png": "\x00\xff", "unnamed/icon.png": "\x00",
		"Makefile": "all:\r\n\tcp \"art work/logo.png\" out\r\n",
	}, nil)
	a.must(os.Symlink("art work/logo.png", a.path("current.png")))
	p := a.propose(arguments{"action": "move_file", "path": "art work", "new_path": "media/pictures/"})
	var places []string
	for _, risk := range p.Risks {
		places = append(places, risk.Place())
	}
	if p.Verdict != verify.Review || !slices.Equal(places, []string{"Makefile:2:6", "current.png:1:1"}) {
		t.Fatalf("got %s", p.Text())
	}
	a.tryOut(a.propose(arguments{"action": "include", "proposal_id": p.ID, "risks": []int{1}}), ".", func() {
		if a.read("media/pictures/logo.png") != "\x00\xff" {
			t.Error("the picture did not arrive")
		}
		if got := a.read("Makefile"); got != "all:\r\n\tcp \"media/pictures/logo.png\" out\r\n" {
			t.Errorf("got %q", got)
		}
	})
	a.refused(edits.NoEdits, "code_propose", arguments{"action": "move_file", "path": "unnamed", "new_path": "other"})
	a.refused(model.InvalidArgument, "code_propose",
		arguments{"action": "move_file", "path": "art work", "new_path": "unnamed"})
}

package edits

import (
	"os"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

func TestUndoFollowsAMovedProject(t *testing.T) {
	for _, leavesLink := range []bool{false, true} {
		r := tempRoot(t, map[string]string{"a.py": "old"})
		j := NewJournal(Disk{}, tempRoot(t, nil).String())
		_, err := j.Apply(t.Context(), Label{ID: "e1", Root: r}, planOf(t, r, "a.py"))
		must(t, err)
		refused := func(at root.Root, code model.Code) {
			t.Helper()
			_, err := j.Undo(t.Context(), Label{ID: "e1", Root: at})
			if !model.Is(err, code) || !strings.Contains(err.Error(), r.String()) {
				t.Errorf("got %v, want %s with the edit's own folder", err, code)
			}
		}
		refused(tempRoot(t, map[string]string{"a.py": "new"}), model.NotFound) // a copy

		moved := root.Root(in(tempRoot(t, nil), "moved"))
		must(t, os.Rename(r.String(), moved.String()))
		if leavesLink {
			must(t, os.Symlink(moved.String(), r.String()))
		}
		refused(tempRoot(t, map[string]string{"a.py": "another project"}), model.Stale)
		_, err = j.Undo(t.Context(), Label{ID: "e1", Root: moved})
		if err != nil || contentOf(moved, "a.py") != "old" || j.CanUndo("e1") {
			t.Errorf("a.py holds %q: %v", contentOf(moved, "a.py"), err)
		}
	}
}

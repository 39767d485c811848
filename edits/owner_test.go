package edits

import (
	"bytes"
	"testing"
)

func TestTheUserCanUndoWhatTheFirstReleaseRecordedForMCP(t *testing.T) {
	m, j, _ := operations[1].prepare()
	path := j.path(undoFolder, sampleLabel)
	m.put(path, string(bytes.Replace(m.live[path].data, []byte(`"owner":"me"`), []byte(`"owner":"mcp"`), 1)))
	user := sampleLabel
	user.Owner = "user"
	if _, err := j.Undo(t.Context(), user); err != nil {
		t.Fatal(err)
	}
}

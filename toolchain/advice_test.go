package toolchain

import (
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/state"
)

func TestAMissingToolNamesTheButtonThatFetchesIt(t *testing.T) {
	store := New(state.Dirs{Home: t.TempDir(), Tools: t.TempDir()}, nil)
	for tool, button := range map[string]string{"pyright": "press Repair", "gopls": "press Install"} {
		_, err := store.Dir(tool)
		wantProblem(t, err, model.ToolMissing, button)
	}
}

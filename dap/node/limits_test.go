package node

import (
	"os"
	"testing"

	"codeintel/internal/model"
)

func TestASourceMapPastTheLimitIsRefused(t *testing.T) {
	dir := t.TempDir()
	_ = os.WriteFile(dir+"/a.js.map", nil, 0o600)
	_ = os.Truncate(dir+"/a.js.map", maxSourceMapBytes+1)
	if _, err := loadSourceMap(dir+"/a.js", "a.js.map"); !model.Is(err, model.TooLarge) {
		t.Errorf("got %v", err)
	}
}

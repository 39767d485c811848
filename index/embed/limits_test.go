package embed

import (
	"os"
	"testing"

	"codeintel/internal/model"
)

func TestFilesPastTheLimitAreRefused(t *testing.T) {
	file := t.TempDir() + "/sparse"
	_ = os.WriteFile(file, nil, 0o600)
	_ = os.Truncate(file, maxTokenizerBytes+1)
	if _, err := loadTokenizer(file); !model.Is(err, model.TooLarge) {
		t.Errorf("a tokenizer: %v", err)
	}
	_ = os.Truncate(file, maxModelBytes+1)
	if _, err := loadTensors(file, false); !model.Is(err, model.TooLarge) {
		t.Errorf("weights: %v", err)
	}
}

package workspace

import (
	"context"

	"codeintel/internal/catalog"
)

// pythonEnvironment gives the checker the configured interpreter, if there is one.
func (w *Workspace) pythonEnvironment(_ context.Context, _ catalog.Server, _ string) (*environment, error) {
	if w.Config.Python == "" {
		return &environment{}, nil
	}
	return &environment{
		ID: w.Config.Python, Why: []string{"Python at " + w.Config.Python + ": config python"},
		Settings: map[string]any{"python": map[string]any{"pythonPath": w.Config.Python}},
	}, nil
}

package workspace

import (
	"bytes"
	"path/filepath"

	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lang/python/pyenv"
)

// projectDir is the folder of the project that a file belongs to: that of its
// workspace, else of its nearest root marker, else its checkout.
func (w *Workspace) projectDir(language catalog.Language, path string) string {
	checkout := w.Root.Checkout(path)
	dir, marked := root.Nearest(filepath.Dir(path), checkout, language.RootMarkers...)
	if !marked {
		dir = checkout
	}
	for above := dir; w.Root.Contains(above) && len(language.WorkspaceMarkers) > 0; above = filepath.Dir(above) {
		for name, word := range language.WorkspaceMarkers {
			if content, err := text.ReadBytes(filepath.Join(above, name), text.MaxFileBytes); err == nil && bytes.Contains(content, []byte(word)) {
				return above
			}
		}
		if above == checkout {
			break
		}
	}
	if language.Environment == "python" {
		return pyenv.ProjectDir(w.Root, dir, filepath.Dir(path))
	}
	return dir
}

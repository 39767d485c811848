package workspace

import (
	"path/filepath"

	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/toolchain/pyenv"
)

// projectDir is the folder of the project that a file belongs to: that of its
// nearest root marker, else its checkout.
func (w *Workspace) projectDir(language catalog.Language, path string) string {
	checkout := w.Root.Checkout(path)
	dir, marked := root.Nearest(filepath.Dir(path), checkout, language.RootMarkers...)
	if !marked {
		dir = checkout
	}
	if language.Environment == "python" {
		return pyenv.ProjectDir(w.Root, dir, filepath.Dir(path))
	}
	return dir
}

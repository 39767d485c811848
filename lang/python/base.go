package python

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/basecopy"
	"codeintel/internal/root"
	"codeintel/lang"
)

var _ lang.Redirects = Language{}

//go:embed inside/base/sitecustomize.py
var redirector []byte

// Redirect loads a sitecustomize that leads editable installs into the copy. It then runs the next one on the path.
func (Language) Redirect(c *basecopy.Copy, env root.Env) (root.Env, error) {
	dir := filepath.Join(c.Scratch, "python")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	env = env.With("PYTHONPATH", strings.TrimSuffix(dir+":"+env.Get("PYTHONPATH"), ":"))
	env = env.With("CODEINTEL_BASE", c.Copy).With("CODEINTEL_BASE_OF", c.Real)
	env = env.With("UV_NO_SYNC", "1") // or uv would install the copy into the real environment
	return env, os.WriteFile(filepath.Join(dir, "sitecustomize.py"), redirector, 0o600)
}

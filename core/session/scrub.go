package session

import (
	"path/filepath"
	"sync"

	"codeintel/core/present"
	"codeintel/internal/project"
	"codeintel/internal/secret"
)

// Scrub makes any value safe to show to a context's caller: secrets are masked, long
// strings cut, and the paths of locations made root-relative.
func Scrub[T any](c *Context, value T) T {
	files := sync.OnceValue(c.NamedFiles)
	return present.Scrub(present.Scrubber{
		Mask: c.Secrets.Mask,
		Path: func(path string) string {
			c.PointAt(path)
			return c.Root.Rel(path)
		},
		Credentials: func(name string) secret.Kind {
			if !filepath.IsAbs(name) {
				name = filepath.Join(c.Root.String(), name)
			}
			return files().Credentials(name)
		},
	}, value)
}

// NamedFiles is a view for reading named files. It starts no watcher, and knows the project's links if one runs.
func (c *Context) NamedFiles() *project.View {
	key := keyOf(c, c.Config())
	c.Host.mu.Lock()
	shared := c.Host.roots[key]
	c.Host.mu.Unlock()
	if shared == nil {
		return project.Unfollowed(c.Root)
	}
	return shared.project.View()
}

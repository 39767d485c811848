package session

import (
	"path/filepath"

	"codeintel/core/present"
	"codeintel/internal/project"
	"codeintel/internal/secret"
)

// Scrub makes any value safe to show to a context's caller: secrets are masked, long
// strings cut, and the paths of locations made root-relative.
func Scrub[T any](c *Context, value T) T {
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
			return project.Unfollowed(c.Root).Credentials(name)
		},
	}, value)
}

package session

import (
	"codeintel/core/access"
	"codeintel/internal/root"
)

// Child opens a context on another root, with this one's owner, settings, environment
// and consent, that may also read it and run language servers. The caller has
// checked that this context's own grant covers that root, and closes the child.
func (c *Context) Child(dir string) (*Context, error) {
	spec := c.spec
	spec.Root, spec.Reuse, spec.Expires = dir, false, false
	spec.Consent = append([]access.Kind{access.Semantic}, spec.Consent...)
	return c.Host.Open(spec)
}

// MayInstall reports whether the front end lets a missing download be fetched on first use.
func (c *Context) MayInstall() bool { return c.spec.MayInstall }

// Reach lists the trees that the context may ask about. If it roams, their worktrees count too.
func (c *Context) Reach() (trees []root.Root, roams bool) {
	return append([]root.Root{c.Root}, c.spec.Allowed...), c.spec.Roams
}

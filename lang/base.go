package lang

import (
	"codeintel/internal/basecopy"
	"codeintel/internal/root"
)

// Redirects is the part of a language whose installed packages can lead back to the working tree.
type Redirects interface {
	// Redirect adds to an environment what makes programs load the copy's code. It may write to the copy's Scratch.
	Redirect(c *basecopy.Copy, env root.Env) (root.Env, error)
}

// EnvironmentIn is env for a program that is to run an earlier revision's code, and none of the working tree's.
// Pass its command line through the copy's Words, and its folder through Inside.
func EnvironmentIn(c *basecopy.Copy, env root.Env) (moved root.Env, err error) {
	moved = c.Words(env)
	for _, part := range everyPart[Redirects]() {
		moved, err = part.Redirect(c, moved)
		if err != nil {
			return nil, err
		}
	}
	return moved, nil
}

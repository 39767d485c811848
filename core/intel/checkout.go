package intel

import (
	"context"
	"path/filepath"
	"slices"

	"codeintel/core/session"
	"codeintel/internal/root"
	"codeintel/internal/vcs/ignore"
)

// FollowRoots picks the root to answer about, given the folders that a client says it works in.
// If none of them is the context's project or an allowed root, it gives the context's, and false.
func FollowRoots(ctx context.Context, c *session.Context, folders []string) (top root.Root, followed bool) {
	r := rootsOf(c)
	var others []root.Root
	for _, name := range folders {
		folder, err := root.Open(name)
		if err != nil {
			continue
		}
		if folder == c.Root {
			return c.Root, true
		}
		if same, related := counterpart(c, folder); related {
			if top, err := r.resolve(ctx, same); err == nil {
				return top, true
			}
		}
		if top, err := r.resolve(ctx, folder.String()); err == nil {
			others = append(others, top)
		}
	}
	if len(others) > 0 {
		return others[0], true
	}
	return c.Root, len(folders) == 0 || slices.ContainsFunc(folders, func(name string) bool {
		folder, err := root.Open(name)
		return err == nil && folder.Contains(c.Root.String())
	})
}

// counterpart is the context's root as the checkout around folder has it, if both are of one repository.
func counterpart(c *session.Context, folder root.Root) (dir string, related bool) {
	// A repository of dotfiles does not make the home folder a project.
	home, err := root.Open(c.Caller(context.Background()).Env.Get("HOME"))
	if err == nil && home == c.Root {
		return "", false
	}
	ours, theirs := ignore.CheckoutAround(c.Root.String()), ignore.CheckoutAround(folder.String())
	if ours == nil || theirs == nil || ours.CommonDir != theirs.CommonDir {
		return "", false
	}
	return filepath.Join(theirs.Dir, root.Root(ours.Dir).Rel(c.Root.String())), true
}

// ContextOn is the context in which c's caller works on a root that FollowRoots gave.
func ContextOn(c *session.Context, top root.Root) (*session.Context, error) {
	if top == c.Root {
		return c, nil
	}
	s, err := rootsOf(c).enter(top)
	if err != nil {
		return nil, err
	}
	return s.context, nil
}

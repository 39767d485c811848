package launch

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/access"
	"codeintel/core/session"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/secret"
)

// Secrets hides a context's secrets, and those found for one run, in what that run shows.
type Secrets struct {
	Owner *session.Context
	Found *access.Secrets
}

// SecretsOf starts with nothing found.
func SecretsOf(c *session.Context) Secrets { return Secrets{Owner: c, Found: &access.Secrets{}} }

// Find learns what a program may hold that its caller did not ask to see: the secrets of its
// environment, and those in the project's files, among them the ones in the given folders.
func (s Secrets) Find(ctx context.Context, env root.Env, folders ...string) {
	view := View(ctx, s.Owner)
	values := view.Secrets(folders...)
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		values = append(values, secret.OfVariable(name, value)...)
	}
	s.Found.Hide(slices.DeleteFunc(values, func(value secret.Value) bool { return namesPlace(view, value.Text) }))
}

// Spellings lists the texts that no cut may split.
func (s Secrets) Spellings() []string {
	return append(s.Owner.Secrets.Spellings(), s.Found.Spellings()...)
}

// Mask takes the context's own secrets first, so that they keep their names and stay whole until then.
func (s Secrets) Mask(shown string) string { return s.Found.Mask(s.Owner.Secrets.Mask(shown)) }

// View lists the project's files if it can. The code of a tree too large to follow can still be run.
func View(ctx context.Context, c *session.Context) *project.View {
	w, err := c.Workspace(ctx)
	if err == nil {
		_, err = w.View.Sync(ctx)
	}
	if err != nil {
		return project.Unfollowed(c.Root)
	}
	return w.View
}

// namesPlace reports whether a value is a path or the project's name, which every stack trace shows.
func namesPlace(view *project.View, value string) bool {
	top := view.Root.String()
	if filepath.IsAbs(value) {
		return view.Exists(value)
	}
	return value == filepath.Base(top) || view.Exists(filepath.Join(top, value))
}

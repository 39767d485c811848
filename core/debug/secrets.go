package debug

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/secret"
)

// findSecrets learns what a program may hold that its caller did not ask to see: the secrets
// of its environment, and those in the project's files. They are masked in this session alone.
func (s *debuggee) findSecrets(ctx context.Context, spec dap.Spec, added map[string]string) {
	view := s.projectView(ctx)
	values := view.Secrets(spec.Dir, filepath.Dir(spec.Program))
	for _, entry := range slices.Concat(spec.Env, root.EnvOf(added)) {
		name, value, _ := strings.Cut(entry, "=")
		values = append(values, secret.OfVariable(name, value)...)
	}
	s.found.Hide(slices.DeleteFunc(values, func(value secret.Value) bool { return namesPlace(view, value.Text) }))
}

// projectView lists the project's files if it can. A tree too large to follow can still be debugged.
func (s *debuggee) projectView(ctx context.Context) *project.View {
	w, err := s.owner.Workspace(session.WithCaller(ctx, s.caller))
	if err == nil {
		_, err = w.View.Sync(ctx)
	}
	if err != nil {
		return project.Unfollowed(s.owner.Root)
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

func (s *debuggee) spellings() []string {
	return append(s.owner.Secrets.Spellings(), s.found.Spellings()...)
}

// mask takes the context's own secrets first, so that they keep their names and stay whole until then.
func (s *debuggee) mask(shown string) string { return s.found.Mask(s.owner.Secrets.Mask(shown)) }

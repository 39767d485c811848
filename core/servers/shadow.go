package servers

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lsp"
)

// shadow is a copy of a checkout's sources and settings in the scratch folder.
type shadow struct{ real, copy string }

// inside is where the copy has a file of the checkout. Other paths stay as they are.
func (s shadow) inside(path string) string { return rebase(path, s.real, s.copy) }

// outside undoes inside.
func (s shadow) outside(path string) string { return rebase(path, s.copy, s.real) }

func rebase(path, from, to string) string {
	if from == "" || !root.Under(from, path) {
		return path
	}
	return to + strings.TrimPrefix(path, from)
}

// inShadow runs work with a server of its own, on a copy of the route's checkout as an overlay leaves it.
func (rt *Router) inShadow(
	ctx context.Context, r *Route, overlay project.Overlay, work func(*lsp.Session, shadow) error,
) error {
	dir, err := os.MkdirTemp(r.launch.Scratch, "shadow-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	checkout := rt.Root.Checkout(r.Dir)
	copied := shadow{real: checkout, copy: filepath.Join(dir, filepath.Base(checkout))}
	if err := copied.fill(ctx, rt.View.With(overlay), r); err != nil {
		return err
	}
	launch := *r.launch
	launch.Dir, launch.Anchor = copied.inside(r.Dir), nil
	launch.Settings = copied.setting(launch.Settings).(map[string]any)
	server := rt.set.machine.Pool.NewServer(stillDisk{}, true)
	defer server.Close()
	return server.Do(ctx, &launch, lsp.ClassQuery, func(session *lsp.Session) error { return work(session, copied) })
}

// fill copies what the route's server reads. Installed dependencies are linked to instead.
func (s shadow) fill(ctx context.Context, view *project.View, r *Route) error {
	isRead := func(path string) bool {
		// Settings can extend any JSON file.
		wanted := r.Handles(path) || r.readsBeside(path) || project.Configures(path) || filepath.Ext(path) == ".json"
		return wanted && view.Owns(path) && view.Checkout(path) == s.real
	}
	linked := map[string]bool{}
	for _, path := range view.Present(s.real, isRead) {
		content, err := contentFor(view, r, path)
		if err != nil {
			continue // the real server cannot use it either
		}
		if err := cmp.Or(ctx.Err(), os.MkdirAll(filepath.Dir(s.inside(path)), 0o700)); err != nil {
			return err
		}
		for dir := filepath.Dir(path); root.Under(s.real, dir) && !linked[dir]; dir = filepath.Dir(dir) {
			linked[dir] = true
			for _, folder := range view.DependencyFolders(dir) {
				_ = os.Symlink(folder, s.inside(folder)) // if not, imports show as missing
			}
		}
		if err := os.WriteFile(s.inside(path), content, 0o600); err != nil {
			return err
		}
	}
	return os.MkdirAll(s.inside(r.Dir), 0o700)
}

// contentFor is empty for a file that is only embedded, since the checker asks no more than that it exists.
func contentFor(view *project.View, r *Route, path string) ([]byte, error) {
	if r.language.ReadsData.Directive != "" && !r.Handles(path) && !project.Configures(path) {
		return nil, nil
	}
	return view.Bytes(path, project.MaxScanBytes)
}

// setting points the paths in a server's settings at the copy, where it has them.
func (s shadow) setting(value any) any {
	switch value := value.(type) {
	case string:
		if info, err := os.Stat(s.inside(value)); err == nil && info.IsDir() {
			return s.inside(value)
		}
	case []string:
		return mapped(value, s.setting)
	case []any:
		return mapped(value, s.setting)
	case map[string]any:
		moved := map[string]any{}
		for key, item := range value {
			moved[key] = s.setting(item)
		}
		return moved
	}
	return value
}

func mapped[T any](items []T, change func(any) any) []any {
	changed := make([]any, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// stillDisk is the log of a folder in which nothing changes.
type stillDisk struct{}

func (stillDisk) Since(int64) ([]model.Change, int64, bool) { return nil, 0, true }
func (stillDisk) Aliases(string) []string                   { return nil }

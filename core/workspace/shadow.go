package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// Shadow is a copy of a checkout's sources and settings in the scratch folder.
type Shadow struct{ real, copy string }

// Inside is where the copy has a file of the checkout. Other paths stay as they are.
func (s Shadow) Inside(path string) string { return rebase(path, s.real, s.copy) }

// Outside undoes Inside.
func (s Shadow) Outside(path string) string { return rebase(path, s.copy, s.real) }

func rebase(path, from, to string) string {
	if from == "" || !root.Under(from, path) {
		return path
	}
	return to + strings.TrimPrefix(path, from)
}

// InShadow runs work with a server of its own, on a copy of the route's checkout in which
// changes hold; a nil text is a file that is gone. It serves where overlays cannot: a
// server looks on the disk for the files that imports name.
func (w *Workspace) InShadow(ctx context.Context, r *Route, changes map[string]*text.Text, work func(*lsp.Session, Shadow) error) error {
	dir, err := os.MkdirTemp(r.launch.Scratch, "shadow-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	checkout := w.Root.Checkout(r.Dir)
	shadow := Shadow{real: checkout, copy: filepath.Join(dir, filepath.Base(checkout))}
	if err := w.fillShadow(ctx, shadow, r, changes); err != nil {
		return err
	}
	launch := *r.launch
	launch.Dir, launch.Anchor, launch.Settings = shadow.Inside(r.Dir), nil, shadow.setting(launch.Settings).(map[string]any)
	server := w.Context.Host.pool.NewServer(stillDisk{}, true)
	defer server.Close()
	return server.Do(ctx, &launch, lsp.ClassQuery, func(session *lsp.Session) error { return work(session, shadow) })
}

func (w *Workspace) fillShadow(ctx context.Context, shadow Shadow, r *Route, changes map[string]*text.Text) error {
	linked := map[string]bool{}
	write := func(path string, content []byte) error {
		if err := os.MkdirAll(filepath.Dir(shadow.Inside(path)), 0o700); err != nil {
			return err
		}
		// Installed dependencies are shared, not copied.
		for dir := filepath.Dir(path); root.Under(shadow.real, dir) && !linked[dir]; dir = filepath.Dir(dir) {
			linked[dir] = true
			for _, name := range []string{"node_modules", ".venv", "venv"} {
				if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
					_ = os.Symlink(filepath.Join(dir, name), shadow.Inside(filepath.Join(dir, name))) // if not, imports show as missing
				}
			}
		}
		return os.WriteFile(shadow.Inside(path), content, 0o600)
	}
	for _, path := range w.Watcher.Files(shadow.real, w.InCheckout(shadow.real)) {
		if _, changed := changes[path]; changed || !w.Root.Owns(path) || !r.Handles(path) && !configures(path) {
			continue
		}
		content, err := text.ReadBytes(path, maxScanBytes)
		if err != nil {
			continue // the real server cannot use it either
		}
		if err := write(path, content); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	for path, content := range changes {
		if content != nil && root.Under(shadow.real, path) {
			if err := write(path, []byte(content.String())); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(shadow.Inside(r.Dir), 0o700)
}

// configures counts any JSON file too, since it can be imported or extended.
func configures(path string) bool { return Configures(path) || filepath.Ext(path) == ".json" }

// setting points the paths in a server's settings at the copy, where it has them.
func (s Shadow) setting(value any) any {
	switch value := value.(type) {
	case string:
		if info, err := os.Stat(s.Inside(value)); err == nil && info.IsDir() {
			return s.Inside(value)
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

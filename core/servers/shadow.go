package servers

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/mirror"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// shadow is a copy of a checkout's sources and settings in the scratch folder.
type shadow struct{ mirror.Mirror }

// inShadow runs work with a server of its own, on a copy of the route's checkout as an overlay leaves it.
func (rt *Router) inShadow(
	ctx context.Context, r *Route, overlay project.Overlay, work func(*lsp.Session, shadow) error,
) error {
	kept, isKept := ctx.Value(keptShadowKey{}).(*keptShadow)
	if !isKept || !kept.mu.TryLock() {
		kept = &keptShadow{}
		kept.mu.Lock()
		defer kept.drop()
	}
	defer kept.mu.Unlock()
	if kept.server == nil || !kept.route.Same(r) || !maps.EqualFunc(kept.overlay, overlay, (*text.Text).Equal) {
		kept.drop()
		if err := kept.lay(ctx, rt, r, overlay); err != nil {
			return err
		}
	}
	return kept.server.Do(ctx, kept.launch, lsp.ClassQuery, func(session *lsp.Session) error {
		return work(session, kept.shadow)
	})
}

// keptShadow is a shadow with its server, for as long as the same overlay is tried.
type keptShadow struct {
	mu      sync.Mutex // is held by whoever uses the rest
	route   *Route
	overlay project.Overlay
	dir     string
	shadow  shadow
	launch  *lsp.Launch
	server  *lsp.Server
}

type keptShadowKey struct{}

// KeepShadows lets the trials that are made under a context share one shadow, until release.
func KeepShadows(ctx context.Context) (_ context.Context, release func()) {
	kept := &keptShadow{}
	return context.WithValue(ctx, keptShadowKey{}, kept), func() {
		kept.mu.Lock()
		defer kept.mu.Unlock()
		kept.drop()
	}
}

func (k *keptShadow) lay(ctx context.Context, rt *Router, r *Route, overlay project.Overlay) (err error) {
	k.dir, err = os.MkdirTemp(r.launch.Scratch, "shadow-")
	if err != nil {
		return err
	}
	k.shadow.Mirror, err = mirror.New(filepath.Join(k.dir, "tree"), rt.Root.Checkout(r.Dir))
	if err != nil {
		return err
	}
	if err := k.shadow.fill(ctx, rt.View.With(overlay), r); err != nil {
		return err
	}
	k.launch = k.shadow.launch(r)
	if r.env.Dir != "" { // the server is shown a description of the project, which must lead to the copy
		k.launch.Dir = filepath.Join(k.dir, "description")
		if err := k.shadow.CopySettings(r.env.Dir, k.launch.Dir); err != nil {
			return err
		}
	}
	k.route, k.overlay = r, overlay
	k.server = rt.set.machine.Pool.NewServer(stillDisk{}).NewTrialLane()
	return nil
}

func (k *keptShadow) drop() {
	if k.server != nil {
		k.server.Close()
	}
	_ = os.RemoveAll(k.dir)
	k.server, k.dir = nil, ""
}

// launch is the route's, with its paths in the copy.
func (s shadow) launch(r *Route) *lsp.Launch {
	launch := *r.launch
	launch.Dir, launch.Anchor = s.Inside(r.Dir), nil
	launch.Settings = s.setting(launch.Settings).(map[string]any)
	if launch.Initialization != nil {
		launch.Initialization = s.setting(launch.Initialization).(map[string]any)
	}
	launch.Shown = map[string]string{}
	for path, content := range r.launch.Shown {
		launch.Shown[s.Inside(path)] = content
	}
	// For our own plugins in a server, whose tables hold paths.
	launch.Env = append(slices.Clone(launch.Env), "CODEINTEL_SHADOW="+s.Copy, "CODEINTEL_SHADOW_OF="+s.Real)
	return &launch
}

// fill copies what the route's server reads. Installed dependencies are linked to instead.
func (s shadow) fill(ctx context.Context, view *project.View, r *Route) error {
	// Settings can extend any JSON file.
	isSettings := func(path string) bool { return project.Configures(path) || filepath.Ext(path) == ".json" }
	isOwn := func(path string) bool { return view.Owns(path) && view.Checkout(path) == s.Real }
	isRead := func(path string) bool {
		return (r.Handles(path) || r.readsBeside(path) || isSettings(path)) && isOwn(path)
	}
	folders := map[string]bool{}
	for _, path := range view.Present(s.Real, isRead) {
		content, err := contentFor(view, r, path)
		if err != nil {
			continue // the real server cannot use it either
		}
		if isSettings(path) && bytes.Contains(content, []byte(s.Real)) {
			content = []byte(s.Repoint(string(content)))
		}
		if err := cmp.Or(ctx.Err(), s.Write(path, content)); err != nil {
			return err
		}
		for dir := filepath.Dir(path); root.Under(s.Real, dir) && !folders[dir]; dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	links := view.Links(s.Real)
	for path := range links {
		if err := s.Folder(filepath.Dir(path)); err != nil {
			return err
		}
	}
	if err := s.Folder(r.Dir); err != nil {
		return err
	}
	for dir := range folders {
		for _, folder := range view.DependencyFolders(dir) {
			s.Lend(folder, isOwn)
		}
	}
	for path, target := range links {
		s.Link(path, target)
	}
	return nil
}

// contentFor is empty for a file that is only embedded, since the checker asks no more than that it exists.
func contentFor(view *project.View, r *Route, path string) ([]byte, error) {
	if r.language.ReadsData.Directive != "" && !r.Handles(path) && !project.Configures(path) {
		return nil, nil
	}
	return view.Bytes(path, max(project.MaxScanBytes, text.MaxBytes(path)))
}

// setting points the paths in a server's settings at the copy, where it has them.
func (s shadow) setting(value any) any {
	switch value := value.(type) {
	case string:
		// The path may follow an option, as in -I/src.
		option, rest, found := strings.Cut(value, s.Real)
		info, err := os.Stat(s.Copy + rest)
		if found && !strings.Contains(option, "/") && err == nil && info.IsDir() {
			return option + s.Copy + rest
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
func (stillDisk) FoldersSince(int64) []model.Change         { return nil }
func (stillDisk) Aliases(string) []string                   { return nil }

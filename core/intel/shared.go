package intel

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"codeintel/core/workspace"
	"codeintel/index"
	"codeintel/index/embed"
	"codeintel/index/walk"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/toolchain"
)

// IndexOff is the code for a call that needs the index while config `index` is false.
const IndexOff model.Code = "index_off"

// indexes holds a root's index: one for each set of excludes that its contexts ask for.
type indexes struct {
	mu         sync.Mutex
	byExcludes map[string]*index.Index
	closed     bool
}

func (s *indexes) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, x := range s.byExcludes {
		x.Close()
	}
}

// Parsers is the host's pool of parser processes.
func Parsers(h *workspace.Host) *syntax.Pool {
	return workspace.Global(h, func() *syntax.Pool { return syntax.NewPool(0) })
}

// Index returns the root's index, which builds on first need.
func Index(w *workspace.Workspace) (*index.Index, error) {
	if !w.Config.Index {
		return nil, model.Problemf(IndexOff, "the index is switched off; set config `index` to true, or use operation symbol or references")
	}
	host := w.Context.Host
	settings, models, parsers := settingsOf(host), modelsOf(host), Parsers(host)
	shared := workspace.Shared(w, func() *indexes { return &indexes{byExcludes: map[string]*index.Index{}} })
	shared.mu.Lock()
	defer shared.mu.Unlock()
	key := strings.Join(w.Config.IndexExclude, "\n")
	if x := shared.byExcludes[key]; x != nil {
		return x, nil
	}
	if shared.closed || w.Life().Err() != nil {
		return nil, context.Canceled
	}
	embedding, warning := preferredEmbedding(settings, w.Config.Embedding)
	if warning != nil {
		settings.Log.Warn("falling back to "+embedding, "error", warning.Error())
	}
	models.preload(embedding)
	var x *index.Index
	x, err := index.New(index.Options{
		Options: walk.Options{Root: w.Root, Env: host.Env, Exclude: w.Config.IndexExclude, Private: []string{host.Dirs.Home, host.Dirs.Tools}},
		Home:    host.Dirs.Home, Watcher: w.Watcher, Parsers: parsers, Embedding: embedding, Policy: settings.policy, Log: settings.Log,
		Model: func(name string) *embed.Model {
			loaded := models.get(name)
			if loaded == nil && w.Context.MayInstall() {
				models.fetch(name, x, x.Refresh)
			}
			return loaded
		},
	})
	if err == nil {
		shared.byExcludes[key] = x
	}
	return x, err
}

// preferredEmbedding is the model for a new index. One that is not supported gives the default and a warning.
func preferredEmbedding(settings *Settings, configured string) (name string, warning error) {
	name, warning = toolchain.EmbeddingName(cmp.Or(settings.embedding, configured, toolchain.DefaultEmbedding))
	return cmp.Or(name, toolchain.DefaultEmbedding), warning
}

// Snapshot returns the root's index as fresh as asked, building it first if need
// be. Unlike a query's, that work goes on when the caller gives up.
func Snapshot(ctx context.Context, w *workspace.Workspace, freshness index.Freshness) (*index.Snapshot, error) {
	x, err := Index(w)
	if err != nil {
		return nil, err
	}
	type outcome struct {
		snapshot *index.Snapshot
		err      error
	}
	done := make(chan outcome, 1)
	go func() { // closing the index ends it
		snapshot, err := x.Ensure(w.Life(), freshness, settingsOf(w.Context.Host).policy.Timeout)
		done <- outcome{snapshot, err}
	}()
	select {
	case result := <-done:
		return result.snapshot, result.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

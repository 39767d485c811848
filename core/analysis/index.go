package analysis

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"codeintel/index"
	"codeintel/index/embed"
	"codeintel/index/graph"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/safe"
	"codeintel/lang"
)

// IndexOff is the code for a call that needs the index while config `index` is false.
const IndexOff model.Code = "index_off"

// indexed is a root's index under one set of excludes, and the graph of it.
type indexed struct {
	index *index.Index
	graph *graph.Graph
}

// Index returns the root's index, which builds on first need.
func (a *Analyzer) Index() (*index.Index, error) {
	x, err := a.indexed()
	if err != nil {
		return nil, err
	}
	return x.index, nil
}

func (a *Analyzer) indexed() (*indexed, error) {
	if !a.config.Index {
		return nil, model.Problemf(IndexOff,
			"the index is switched off; set config `index` to true, or use operation symbol or references")
	}
	s, key := a.store, strings.Join(a.config.IndexExclude, "\n")
	s.mu.Lock()
	defer s.mu.Unlock()
	if x := s.indexes[key]; x != nil {
		return x, nil
	}
	if err := s.life.Err(); err != nil {
		return nil, err
	}
	opened, err := a.openIndex()
	if err != nil {
		return nil, err
	}
	s.indexes[key] = &indexed{opened, graph.New(lang.GraphFamily)}
	return s.indexes[key], nil
}

// PreferredModel is the caller's embedding model for a new index.
func (a *Analyzer) PreferredModel() (name string, warning error) {
	return a.store.machine.Models.Preferred(cmp.Or(a.client.Variables.Embedding, a.config.Embedding))
}

func (a *Analyzer) openIndex() (opened *index.Index, err error) {
	machine := a.store.machine
	client, variables, models := a.client, a.client.Variables, machine.Models
	embedding, warning := a.PreferredModel()
	if warning != nil {
		slog.Warn("falling back to "+embedding, "error", warning.Error())
	}
	models.Preload(embedding)
	opened, err = index.New(index.Options{
		Project: a.View.Project, Exclude: a.config.IndexExclude,
		Home: machine.Dirs.Home, Parsers: a.Parsers, Embedding: embedding, Log: slog.Default(),
		Policy: index.Policy{
			Tick: variables.Maintenance, MaxStale: variables.MaxStale,
			Timeout: variables.IndexTimeout, AutoRepair: variables.AutoRepair,
		},
		Model: func(name string) *embed.Model {
			loaded := models.get(name)
			if loaded == nil && client.MayInstall {
				models.fetch(name, client.Env, opened, opened.Refresh)
			}
			return loaded
		},
	})
	return opened, err
}

// Snapshot returns the root's index as fresh as asked, building it first if need
// be. Unlike a query's, that work goes on when the caller gives up.
func (a *Analyzer) Snapshot(ctx context.Context, freshness index.Freshness) (*index.Snapshot, error) {
	x, err := a.Index()
	if err != nil {
		return nil, err
	}
	var snapshot *index.Snapshot
	done := make(chan error, 1)
	safe.Go(func() { // closing the index ends it
		done <- safe.Do(func() (err error) {
			snapshot, err = x.Ensure(a.store.life, freshness, a.client.Variables.IndexTimeout)
			return err
		})
	})
	select {
	case err := <-done:
		return snapshot, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// indexWait is how long an index that is being built is waited for, where the answer is right without it.
const indexWait = 15 * time.Second

// snapshotInTime is nil if the index is off, or is not built in time.
func (a *Analyzer) snapshotInTime(ctx context.Context) *index.Snapshot {
	waiting, cancel := context.WithTimeout(ctx, indexWait)
	defer cancel()
	snapshot, _ := a.Snapshot(waiting, index.Auto)
	return snapshot
}

// ReadGraph calls use with the graph of a snapshot, in which imports resolve by the roots
// that the checkers use. Readers take turns, so use must not wait on anything.
func (a *Analyzer) ReadGraph(ctx context.Context, snapshot *index.Snapshot, use func(*graph.View)) error {
	x, err := a.indexed()
	if err != nil {
		return err
	}
	roots := map[string][]string{}
	for _, language := range catalog.Languages() {
		if !language.ImportRoots {
			continue
		}
		roots[language.Name] = nil
		for _, dir := range a.Servers.ImportRoots(ctx, language) {
			roots[language.Name] = append(roots[language.Name], a.Root.Rel(dir))
		}
	}
	return x.graph.Read(ctx, snapshot, func(g *graph.View) {
		for language, dirs := range roots {
			g.SetImportRoots(language, dirs)
		}
		use(g)
	})
}

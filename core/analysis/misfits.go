package analysis

import (
	"context"
	"path/filepath"
	"sync"

	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/internal/model"
	"codeintel/lang"
)

// scoutedCallers bounds the files that are parsed for Misfits.
const scoutedCallers = 200

// Scouting is what the graph and the syntax say about some changes, long before a checker can.
// It proves nothing by its silence.
type Scouting struct {
	// Callers are the files that surely call a function whose parameters have changed.
	Callers []string
	// Misfits are the calls there that fitted it before and do not now.
	Misfits []model.Diagnostic
}

// Scout looks at the calls of the functions whose parameters have changed. The later state must be on disk.
func (a *Analyzer) Scout(ctx context.Context, changes Changes) (found Scouting) {
	aftermath := a.aftermathOf(ctx, changes)
	fitter := lang.CallFitter{State: aftermath.After}
	snapshot := sync.OnceValue(func() *index.Snapshot { return a.snapshotInTime(ctx) })
	rank := map[string]int{} // of each file among the callers
	for _, change := range changes {
		for _, changed := range aftermath.SignatureChanges(ctx, change.Path) {
			for _, caller := range a.callersOf(ctx, snapshot(), changed) {
				path := filepath.Join(a.Root.String(), caller.File.Path)
				if _, isListed := rank[path]; !isListed {
					rank[path] = len(found.Callers)
					found.Callers = append(found.Callers, path)
				}
				if changed.IsPlain && rank[path] < scoutedCallers {
					found.Misfits = append(found.Misfits, fitter.Misfits(ctx, changed, path, caller)...)
				}
			}
		}
	}
	return found
}

func (a *Analyzer) callersOf(
	ctx context.Context, snapshot *index.Snapshot, changed lang.SignatureChange,
) (callers []graph.Caller) {
	if snapshot == nil {
		return nil
	}
	_ = a.ReadGraph(ctx, snapshot, func(g *graph.View) {
		function, found := g.Named(graph.Site{Path: a.Root.Rel(changed.Path), At: changed.Def.NameAt})
		if found && function.Def().Name == changed.Def.Name {
			callers = g.Callers(function)
		}
	})
	return callers
}

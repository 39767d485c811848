package intel

import (
	"context"
	"fmt"
	"time"

	"codeintel/core/analysis"
	"codeintel/index/graph"
	"codeintel/internal/model"
)

// usesTime bounds what an impact spends on the uses of its roots.
const usesTime = 5 * time.Second

// accountedUses are the uses of the roots of an impact, by the place of each root's name.
type accountedUses struct {
	uses  map[graph.Site][]graph.Mention
	notes []string
}

// usesOfRoots gives an impact the same direct uses that references has, where a server already runs.
func (v *view) usesOfRoots(ctx context.Context, a Args) (accountedUses, error) {
	var roots []graph.Site
	err := v.Analysis.ReadGraph(ctx, v.Snapshot, func(g *graph.View) {
		found, isModule := v.definitions(g, a)
		if isModule {
			return
		}
		for _, n := range found[:min(len(found), maxRoots)] {
			roots = append(roots, graph.Site{Path: n.Path(), At: n.Def().NameAt})
		}
	})
	limit := usesTime
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/3)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	accounted := accountedUses{uses: map[graph.Site][]graph.Mention{}}
	for _, root := range roots {
		if v.Servers.RunningRoute(ctx, v.absolute(root.Path)) == nil {
			continue
		}
		found, failure := v.usesAt(ctx, root)
		if failure != nil {
			accounted.notes = []string{fmt.Sprintf(
				"incomplete: the server gave no uses for %s; operation references can tell.", printable(root.Path))}
			continue
		}
		accounted.uses[root] = append(v.mentions(found.Items, true), v.mentions(found.Possible, false)...)
	}
	return accounted, err
}

func (v *view) usesAt(ctx context.Context, root graph.Site) (analysis.Accounted[model.Location], error) {
	var none analysis.Accounted[model.Location]
	if _, err := v.View.Sync(ctx); err != nil {
		return none, err
	}
	content, err := v.View.Text(v.absolute(root.Path))
	if err != nil || v.Snapshot.Sources()[root.Path] != content.Digest() {
		return none, err
	}
	return v.Analysis.UsesInCode(ctx, analysis.SubjectAt(v.absolute(root.Path), content, model.Offset(root.At)))
}

// mentions places uses in the indexed texts.
func (v *view) mentions(places []model.Location, confirmed bool) (found []graph.Mention) {
	for _, place := range places {
		path := v.Root.Rel(place.Path)
		content, err := v.View.Text(place.Path)
		if err != nil || v.Snapshot.Sources()[path] != content.Digest() {
			continue
		}
		if at, err := content.Offset(place.Start()); err == nil {
			site := graph.Site{Path: path, At: uint32(at)}
			found = append(found, graph.Mention{Site: site, Line: uint32(place.Line), Confirmed: confirmed})
		}
	}
	return found
}

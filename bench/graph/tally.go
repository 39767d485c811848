package main

import (
	"context"
	"fmt"
	"slices"

	"codeintel/index/graph"
)

type tally struct {
	calls, found, foundConfirmed  int
	confirmed, right, unjudged    int
	inHierarchy, rightInHierarchy int
	likely, likelyRight           int
	failed                        int
}

type call struct{ from, to string }

// identity counts overloads as one, and a constructor as its class.
func identity(v *graph.View, n graph.Node) string { return n.Path() + " " + v.Class(n).NamePath() }

// target names what the server points to, even if the graph has no such definition.
func target(v *graph.View, site graph.Site) []string {
	n, ok := v.Named(site)
	if !ok {
		// Some servers point to a declaration's start, or to the function after "name = ".
		n, ok = v.Around(site)
		if !ok || n.IsFile() || site.At > n.Def().NameAt+uint32(len(n.Def().Name)+len(" = ")) && v.Class(n) == n {
			return []string{fmt.Sprintf("%s @%d", site.Path, site.At)}
		}
	}
	return []string{identity(v, n)}
}

func identities(v *graph.View, n graph.Node) []string {
	all := []string{identity(v, n)}
	for _, constructor := range v.Constructors(n) {
		all = append(all, identity(v, constructor))
	}
	return all
}

func (t *tally) addFile(ctx context.Context, v *graph.View, j *judge, path string) {
	hierarchy, err := j.calls(ctx, path)
	if err != nil {
		t.failed++
		return
	}
	around := func(at uint32) string {
		n, _ := v.Around(graph.Site{Path: path, At: at})
		return fmt.Sprint(n.NamePath(), ":", n.Def().NameLine)
	}
	truth, covered := map[call]int{}, map[uint32]bool{}
	for _, c := range hierarchy {
		covered[c.At] = true
		if c.To.Path != "" {
			truth[call{around(c.At), target(v, c.To)[0]}] = c.Line
		}
	}
	have := map[call]bool{} // true if confirmed
	v.EachEdge(path, func(e graph.Edge) {
		if e.Relation != graph.Calls && e.Relation != graph.Passes {
			return
		}
		names, listed, repeated := identities(v, e.To), false, false
		for i, name := range names {
			c := call{around(e.At), name}
			confirmed, seen := have[c]
			repeated = repeated || i == 0 && seen && (confirmed || !e.Confirmed)
			have[c], listed = confirmed || e.Confirmed, listed || truth[c] != 0
		}
		if !repeated && e.Relation == graph.Calls {
			t.addEdge(ctx, v, j, e, listed, covered[e.At])
		}
	})
	for c, line := range truth {
		confirmed, found := have[c]
		t.calls++
		if confirmed {
			t.foundConfirmed++
		}
		if found {
			t.found++
		}
		if *verbose && !confirmed {
			fmt.Printf("%s %s:%d -> %s\n", map[bool]string{true: "unconfirmed", false: "missed"}[found], path, line, c.to)
		}
	}
}

func (t *tally) addEdge(ctx context.Context, v *graph.View, j *judge, e graph.Edge, listed, covered bool) {
	right, judged := listed, listed || covered
	var answers []string
	if !judged {
		sites, err := j.definitions(ctx, e.Site())
		for _, site := range sites {
			answers = append(answers, target(v, site)...)
		}
		judged = err == nil && len(sites) > 0
		right = slices.ContainsFunc(identities(v, e.To), func(name string) bool { return slices.Contains(answers, name) })
	}
	count := func(counter *int, condition bool) {
		if condition {
			*counter++
		}
	}
	count(&t.likely, !e.Confirmed && judged)
	count(&t.likelyRight, !e.Confirmed && right)
	count(&t.confirmed, e.Confirmed && judged)
	count(&t.right, e.Confirmed && right)
	count(&t.unjudged, e.Confirmed && !judged)
	count(&t.inHierarchy, e.Confirmed && (listed || covered))
	count(&t.rightInHierarchy, e.Confirmed && listed)
	if *verbose && !right && (judged || e.Confirmed) {
		kind := map[[2]bool]string{{true, true}: "wrong", {true, false}: "unjudged", {false, true}: "misguessed"}[[2]bool{e.Confirmed, judged}]
		fmt.Printf("%s %s:%d -> %s, not %v\n", kind, e.From.Path(), e.Line, identity(v, e.To), answers)
	}
}

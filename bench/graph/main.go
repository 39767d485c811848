// Command graph judges the call graph of each project against its language server.
//
//	go run ./bench/graph [-gopls PATH] [-v] EXTENSION:FOLDER…
//
// A call is a pair of the definition around the call and the definition called.
// Recall is the share of the call hierarchy's calls within the project that the
// graph has. A confirmed edge is right if the hierarchy has it. Where the
// hierarchy is silent about the place, as for callbacks and calls of variables,
// the server's definition of the name decides. Edges on which it has no verdict
// are counted apart.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/access"
	"codeintel/core/session"
	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/lang"
	_ "codeintel/lang/all" // the languages register themselves
)

var (
	gopls   = flag.String("gopls", "", "absolute path of gopls")
	verbose = flag.Bool("v", false, "list wrong and missed calls")
	keep    = flag.String("keep", "", "a folder in which the servers' answers are kept between runs")
)

func main() {
	flag.Parse()
	fmt.Println(
		"| Project | Server's calls | Found | Found and confirmed | Confirmed edges | Right | No verdict | Likely edges | Right |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|",
	)
	for _, argument := range flag.Args() {
		extension, dir, _ := strings.Cut(argument, ":")
		if err := run(context.Background(), "."+extension, dir); err != nil {
			log.Fatal(argument, ": ", err)
		}
	}
}

func run(ctx context.Context, extension, dir string) error {
	home, err := os.MkdirTemp("", "codeintel-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	host, err := session.NewHost(append(os.Environ(), "CODEINTEL_HOME="+home))
	if err != nil {
		return err
	}
	defer host.Close()
	spec := session.Spec{Consent: []access.Kind{access.Semantic}, Config: map[string]any{}}
	if spec.Root, err = filepath.Abs(dir); err != nil {
		return err
	}
	if *gopls != "" {
		spec.Config["servers"] = map[string]any{
			"go": map[string]any{"extensions": []string{".go"}, "language_id": "go", "command": []string{*gopls}},
		}
	}
	c, err := host.Open(spec)
	if err != nil {
		return err
	}
	w, err := c.Workspace(ctx)
	if err != nil {
		return err
	}
	snapshot, err := w.Analysis.Snapshot(ctx, index.Auto)
	if err != nil {
		return err
	}
	paths := slices.DeleteFunc(
		slices.Sorted(maps.Keys(snapshot.Sources())),
		func(p string) bool { return filepath.Ext(p) != extension },
	)
	judge := loadJudge(w, *keep)
	defer judge.save()
	var score tally
	err = graph.New(lang.GraphFamily).Read(ctx, snapshot, func(v *graph.View) {
		for _, path := range paths {
			score.addFile(ctx, v, judge, path)
		}
	})
	share := func(part, whole int) string { return fmt.Sprintf("%.1f%%", float64(1000*part/max(whole, 1))/10) }
	fmt.Printf(
		"| %s | %d | %s | %s | %d | %s | %d | %d | %s |\n",
		filepath.Base(spec.Root),
		score.calls,
		share(score.found, score.calls),
		share(score.foundConfirmed, score.calls),
		score.confirmed,
		share(score.right, score.confirmed),
		score.unjudged,
		score.likely,
		share(score.likelyRight, score.likely),
	)
	fmt.Fprintf(
		os.Stderr,
		"%s: %d files, %d that the server failed on; the hierarchy itself judges %d confirmed edges, and finds %s right\n",
		dir,
		len(paths),
		score.failed,
		score.inHierarchy,
		share(score.rightInHierarchy, score.inHierarchy),
	)
	return err
}

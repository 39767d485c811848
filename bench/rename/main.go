// Command rename judges the verdicts on renames by a project's own build and tests.
//
//	go run ./bench/rename -source src -test 'COMMAND' [-n 60] [-seed 1] FOLDER
//
// FOLDER is changed while this runs, so give it a copy. Symbols are drawn from the
// language server's outlines of the files under -source: half among methods and names
// that another file spells, half among the rest. Five renames in six get a fresh name
// and the sixth another name of the same file. Each is applied twice, as the server
// alone gives it and as verified; COMMAND runs, and the edit is undone. After every
// undo the tree must be byte-identical. Without -test, only that is checked.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/refactor"
	"codeintel/core/session"
	_ "codeintel/lang/all" // the languages register themselves
)

var (
	source  = flag.String("source", "src", "the `folder` from which symbols are drawn")
	command = flag.String("test", "", "the shell `command` that builds and tests the project")
	count   = flag.Int("n", 60, "how many renames")
	seed    = flag.Uint64("seed", 1, "the seed of the draw")
	keep    = flag.String("keep", "", "a `folder` in which the command's results are kept between runs")
	resave  = flag.Bool("resave", false, "first save each source file as some other editor would")
	alone   = flag.Bool("alone", false, "try only the server's own edits")
	verbose = flag.Bool("v", false, "print each proposal that is not clean")
)

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("name one project folder")
	}
	if err := run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

// bench is one project, with a context that verifies and one that does not.
type bench struct {
	verified, unverified *session.Context
	original             string // the digest of the whole tree
	results              map[string]bool
}

func run(ctx context.Context, dir string) error {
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
	dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	open := func(waitMS int) (*session.Context, error) {
		return host.Open(session.Spec{Root: dir, Consent: []access.Kind{access.Semantic},
			Config: map[string]any{"verify_wait_ms": waitMS, "request_seconds": 600, "hang_seconds": 600}})
	}
	b := &bench{results: map[string]bool{}}
	b.verified, err = open(600_000)
	if err != nil {
		return err
	}
	b.unverified, err = open(0)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	wide, narrow, err := b.prepare(ctx, random)
	if err != nil {
		return err
	}
	var all tally
	for len(all.trials) < *count {
		pool := &wide
		if len(all.trials)%2 == 1 {
			pool = &narrow
		}
		if len(*pool) == 0 {
			return fmt.Errorf("%s has too few symbols", *source)
		}
		t := trial{candidate: (*pool)[0], wide: pool == &wide}
		*pool = (*pool)[1:]
		if err := b.try(ctx, &t); err != nil {
			return fmt.Errorf("%s: %w", t.Place(), err)
		}
		all.add(t)
	}
	all.print(filepath.Base(dir))
	return nil
}

// trial is one rename and what came of it.
type trial struct {
	candidate
	wide                bool
	refusal             string
	proposal            refactor.Proposal
	took                time.Duration
	passed, alonePassed bool
}

func (b *bench) try(ctx context.Context, t *trial) error {
	arguments := core.Encode(map[string]any{
		"action": "rename", "path": t.Path, "line": t.Line, "column": t.Column, "new_name": t.newName,
	})
	contexts := []*session.Context{b.unverified, b.verified}
	if *alone {
		contexts = contexts[:1]
	}
	for _, c := range contexts {
		started := time.Now()
		reply := core.Call(ctx, c, "code_propose", arguments)
		if reply.Failed() {
			t.refusal = reply.Text()
			return nil
		}
		t.took, t.proposal = time.Since(started), reply.Result.(refactor.Proposal)
		passed, err := b.applyTestUndo(ctx, c, t.proposal.ID)
		if err != nil {
			return err
		}
		t.passed = passed
		if c == b.unverified {
			t.alonePassed = t.passed
		}
	}
	return nil
}

// applyTestUndo leaves out the feedback of code_apply, which is not under test.
func (b *bench) applyTestUndo(ctx context.Context, c *session.Context, id string) (passed bool, err error) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	if _, err := refactor.Apply(ctx, c, refactor.ApplyArgs{ProposalID: id, AcceptRisks: true}); err != nil {
		return false, err
	}
	edited := b.digest()
	passed = b.test(ctx, edited)
	if _, err := refactor.Apply(ctx, c, refactor.ApplyArgs{ProposalID: id, Undo: true}); err != nil {
		return false, err
	}
	if edited == b.original || b.digest() != b.original {
		return false, fmt.Errorf("the edit changed nothing, or undo did not restore the tree")
	}
	return passed, nil
}

//go:build soak && linux

package soak

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"codeintel/core"
	"codeintel/core/session"
	"codeintel/httpapi"
	"codeintel/internal/testbed"
)

var (
	seed   = flag.Uint64("seed", 1, "decides each agent's moves; their interleaving is the machine's")
	length = flag.Duration("length", 0, "deal new hands for this long; with 0 each agent plays one")
	trace  = flag.Bool("refusals", false, "log every refusal")
)

const projectCount, agentCount = 8, 16

// run is what the agents share.
type run struct {
	host     *session.Host
	client   *httpapi.Client
	faults   *faults
	projects []*project
	tally    tally
	memory   memory
	// failed ends at the first failure, so that the other agents stop.
	failed context.Context
}

func TestSoak(t *testing.T) {
	env := testbed.Env(t)
	before := takeStock(t)
	failed, fail := context.WithCancel(context.Background())
	defer fail()
	r := &run{failed: failed}
	for i := range projectCount {
		r.projects = append(r.projects, newProject(t, i))
	}
	var err error
	r.host, err = session.NewHost(env)
	testbed.Must(t, err)
	r.faults = injectFaults(r)
	stop := r.serve(t)

	began := time.Now()
	var playing sync.WaitGroup
	for i := range agentCount {
		playing.Go(func() {
			if !t.Run(fmt.Sprint("agent", i), func(t *testing.T) { newAgent(t, r, i).play(began.Add(*length)) }) {
				fail()
			}
		})
	}
	playing.Wait()
	t.Logf("seed %d, %s\n%s", *seed, time.Since(began).Round(time.Second), &r.tally)
	if t.Failed() {
		return
	}
	r.tally.wantEnough(t)
	r.memory.wantFlat(t)
	for _, p := range r.projects {
		p.wantDisk(t, "the run")
	}

	// A sidecar outlives its contexts, so they must give everything back without its help.
	for _, c := range r.host.Contexts() {
		testbed.Must(t, r.client.Do(t.Context(), "DELETE", "/v1/contexts/"+c.ID, nil, nil))
	}
	r.client.Close()
	before.wantOnlyAnIdleHost(t, r.host)
	stop()
	before.wantNothingMore(t)
}

// serve starts the API on loopback, as the sidecar does.
func (r *run) serve(t *testing.T) (stop func()) {
	listener, url, err := httpapi.Listen("127.0.0.1:0")
	testbed.Must(t, err)
	server := &httpapi.Server{Host: r.host, Token: rand.Text()}
	r.client = httpapi.NewClient(httpapi.Address{URL: url, Token: server.Token})
	core.Start(r.host)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener, server.Handler()) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
		r.client.Close()
	})
	t.Cleanup(stop)
	return stop
}

// tally counts what has really happened.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (y *tally) add(what string) (count int) {
	y.mu.Lock()
	defer y.mu.Unlock()
	if y.counts == nil {
		y.counts = map[string]int{}
	}
	y.counts[what]++
	return y.counts[what]
}

func (y *tally) String() (table string) {
	y.mu.Lock()
	defer y.mu.Unlock()
	for _, what := range slices.Sorted(maps.Keys(y.counts)) {
		table += fmt.Sprintf("%8d %s\n", y.counts[what], what)
	}
	return table
}

// wantEnough keeps a run that only ever met refusals from passing.
func (y *tally) wantEnough(t *testing.T) {
	least := map[string]int{
		judgedClean:  16,
		judgedOwn:    16,
		judgedAcross: 16,
		applied:      8,
		undone:       8,
		rolledBack:   2,
		recovered:    2,
	}
	for _, card := range deck {
		least[played(card)] = 2
	}
	y.mu.Lock()
	defer y.mu.Unlock()
	for what, count := range least {
		if y.counts[what] < count {
			t.Errorf("%q happened %d times, want at least %d", what, y.counts[what], count)
		}
	}
}

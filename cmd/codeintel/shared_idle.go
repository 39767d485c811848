package main

import (
	"context"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"codeintel/httpapi"
)

const (
	// defaultIdleExit outlasts a proposal, which lives only in the sidecar.
	defaultIdleExit = 15 * time.Minute
	idleExitSetting = "CODEINTEL_IDLE_EXIT_SECONDS"
	// firstRequestLimit is how long a new sidecar waits for whoever started it.
	firstRequestLimit = 5 * time.Second
)

// activity decides when the shared sidecar is no longer needed. A command or a hook keeps it
// for the next one. An MCP server keeps it only while it runs, as its lease is one long request.
type activity struct {
	idleExit time.Duration

	mu        sync.Mutex // guards the rest
	requests  int
	keptUntil time.Time
	over      bool
}

func newActivity() *activity {
	a := &activity{idleExit: defaultIdleExit, keptUntil: time.Now().Add(firstRequestLimit)}
	seconds, err := strconv.Atoi(os.Getenv(idleExitSetting))
	if err == nil && seconds > 0 {
		a.idleExit = time.Duration(seconds) * time.Second
	}
	return a
}

func (a *activity) counting(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if !a.enter() {
			panic(http.ErrAbortHandler) // the caller takes that for no sidecar, and starts one
		}
		keeps := !strings.HasPrefix(request.URL.Path, httpapi.LeasesPath)
		defer a.leave(keeps)
		next.ServeHTTP(w, request)
	})
}

func (a *activity) enter() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests++
	return !a.over
}

func (a *activity) leave(keeps bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests--
	if keeps {
		a.keptUntil = time.Now().Add(a.idleExit)
	}
}

// endIfIdle admits no more requests once it has returned true.
func (a *activity) endIfIdle() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.over = a.requests == 0 && time.Now().After(a.keptUntil)
	return a.over
}

func (a *activity) awaitEnd(ctx context.Context, cardStands func() bool) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for cardStands() {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if a.endIfIdle() {
			return
		}
	}
}

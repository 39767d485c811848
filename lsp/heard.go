package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// trackLimit bounds the registrations and progress tokens kept for a flooding server.
const trackLimit = 1024

// heard is what a server has told us unasked. The read loop writes it.
type heard struct {
	readyLog *regexp.Regexp
	patterns quirkPatterns

	mu            sync.Mutex
	news          chan struct{} // closed and replaced on every change
	registrations map[string]string
	working       map[string]bool // progress tokens between begin and end
	scans         int             // ready messages so far
	pushes        map[string]*push
	settings      map[string]string // the first error in each project's settings file, or ""
	habits        pushHabits
	standing      standing
	overheard     overheard
}

func (h *heard) init(quirks catalog.Quirks) (err error) {
	h.news, h.settings = make(chan struct{}), map[string]string{}
	h.registrations, h.working, h.pushes = map[string]string{}, map[string]bool{}, map[string]*push{}
	if quirks.ReadyLog != "" {
		if h.readyLog, err = regexp.Compile(quirks.ReadyLog); err != nil {
			return model.Problemf(model.InvalidConfig, "quirk ready_log is not a regular expression (%v); correct it", err)
		}
	}
	return h.patterns.compile(quirks)
}

func (h *heard) update(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	close(h.news)
	h.news = make(chan struct{})
}

// await returns once done, which runs under the lock, says so. While it does not,
// it may name a time after which to ask it again without news.
func (in *instance) await(ctx context.Context, done func() (finished bool, again time.Duration)) error {
	for {
		in.heard.mu.Lock()
		finished, again := done()
		news := in.heard.news
		in.heard.mu.Unlock()
		if finished {
			return nil
		}
		select {
		case <-news:
		case <-time.After(cmp.Or(again, in.launch.Limits.Hang)):
			if again == 0 {
				in.fail(fmt.Errorf("went silent for %s in the middle of its work and was ended (see hang_seconds)", in.launch.Limits.Hang))
			}
		case <-in.failed:
			return in.ended()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (h *heard) notification(method string, params json.RawMessage) {
	h.noteStanding(method, params)
	switch method {
	case protocol.MethodWindowLogMessage:
		var logged struct{ Message string }
		if h.readyLog != nil && json.Unmarshal(params, &logged) == nil && h.readyLog.MatchString(logged.Message) {
			h.update(func() { h.scans++ })
		}
	case protocol.MethodProgress:
		h.progress(params)
	case protocol.MethodTextDocumentPublishDiagnostics:
		var batch publishedBatch
		if json.Unmarshal(params, &batch) != nil {
			return
		}
		if path, local := root.FromURI(batch.URI); local {
			h.update(func() { h.published(path, batch) })
		}
	}
}

func (h *heard) progress(params json.RawMessage) {
	var progress struct {
		Token json.RawMessage
		Value struct{ Kind string }
	}
	if json.Unmarshal(params, &progress) != nil {
		return
	}
	switch token := string(progress.Token); progress.Value.Kind {
	case "begin":
		h.update(func() {
			if len(h.working) < trackLimit {
				h.working[token] = true
			}
		})
	case "report":
		h.update(func() {}) // a sign of life
	case "end":
		h.update(func() { delete(h.working, token) })
	}
}

func (h *heard) register(params json.RawMessage) {
	type registration struct{ ID, Method string }
	var request struct {
		Added   []registration `json:"registrations"`
		Removed []registration `json:"unregisterations"` //nolint:misspell // so spelt in LSP
	}
	_ = json.Unmarshal(params, &request) // a malformed request registers nothing
	h.update(func() {
		for _, added := range request.Added {
			if len(h.registrations) < trackLimit {
				h.registrations[added.ID] = added.Method
			}
		}
		for _, removed := range request.Removed {
			delete(h.registrations, removed.ID)
		}
	})
}

func (h *heard) registered(method string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.registeredLocked(method)
}

func (h *heard) registeredLocked(method string) bool {
	for _, registered := range h.registrations {
		if registered == method {
			return true
		}
	}
	return false
}

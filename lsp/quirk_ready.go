package lsp

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
)

const readyAfterPushes = "pushes"

func (p *quirkPatterns) compile(quirks catalog.Quirks) (err error) {
	for compiled, source := range map[**regexp.Regexp]string{
		&p.ready: quirks.ReadyWhen, &p.busy: quirks.BusyWhen, &p.trouble: quirks.TroubleWhen, &p.unchecked: quirks.UncheckedWhen,
	} {
		if source == "" {
			continue
		}
		if *compiled, err = regexp.Compile(source); err != nil {
			return model.Problemf(model.InvalidConfig, "quirk %q is not a regular expression (%v); correct it", source, err)
		}
	}
	return nil
}

// standing is what a server that reports its own state has last said.
type standing struct {
	loaded  bool
	trouble string
}

func (h *heard) noteStanding(method string, params json.RawMessage) {
	p := h.patterns
	if p.ready == nil {
		return
	}
	line := method + " " + string(params)
	now := standing{loaded: p.ready.MatchString(line)}
	if !now.loaded && (p.busy == nil || !p.busy.MatchString(line)) {
		return
	}
	if p.trouble != nil {
		if match := p.trouble.FindStringSubmatch(line); len(match) > 1 && json.Unmarshal([]byte(match[1]), &now.trouble) != nil {
			now.trouble = match[1]
		}
	}
	h.update(func() { h.standing = now })
}

// awaitLoaded holds back all work from a server that answers before it has read
// the project, with empty lists that would pass for clean.
func (in *instance) awaitLoaded(ctx context.Context) error {
	if in.heard.patterns.ready == nil {
		return nil
	}
	return in.await(ctx, func() (bool, time.Duration) { return in.heard.standing.loaded, 0 })
}

// trouble says what the server could not load, or "".
func (in *instance) trouble() string {
	in.heard.mu.Lock()
	defer in.heard.mu.Unlock()
	trouble := strings.Join(strings.Fields(in.heard.standing.trouble), " ")
	if trouble == "" {
		return ""
	}
	// The server's words follow, since they may name other troubles too.
	for _, sign := range slices.Sorted(maps.Keys(in.launch.Quirks.TroubleMeans)) {
		if strings.Contains(trouble, sign) {
			trouble = in.launch.Quirks.TroubleMeans[sign] + ". It says: " + trouble
		}
	}
	return "server " + in.launch.Name + " loaded the project only in part: " + trouble
}

// awaitParsed is for a server that indexes only what is open, as it checks it.
func (s *Session) awaitParsed(ctx context.Context) error {
	for _, doc := range s.docs.open {
		if doc.staleIncludes && doc.used > s.began {
			s.reopen(doc, doc.Text)
		}
	}
	return s.await(ctx, func() (bool, time.Duration) {
		for _, pushed := range s.heard.pushes {
			if !pushed.tied {
				return false, 0
			}
		}
		return true, 0
	})
}

package dap

import (
	"encoding/json"
	"slices"
	"sync"

	godap "github.com/google/go-dap"
)

// abilities are what an adapter declared at its start, and each change that it has announced.
type abilities struct {
	mu   sync.Mutex // guards said
	said []json.RawMessage
}

// declare goes first, although an event may have overtaken the response that it is from.
func (a *abilities) declare(capabilities json.RawMessage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.said = slices.Insert(a.said, 0, capabilities)
}

// amend changes only the capabilities that it names.
func (a *abilities) amend(capabilities json.RawMessage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.said = append(a.said, capabilities)
}

// can is what the adapter is able to do now.
func (p *peer) can() (now godap.Capabilities) {
	p.abilities.mu.Lock()
	defer p.abilities.mu.Unlock()
	for _, capabilities := range p.abilities.said {
		_ = json.Unmarshal(capabilities, &now) // keeps the fields that do fit
	}
	return now
}

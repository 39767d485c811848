// Package analysis holds what the features share, each written once: the uses of a symbol,
// the dependants of a change, and the findings that a change introduced. Each starts from
// every file that could matter and returns, with its answer, what it could not account for.
// The index and the graph only order and settle that work: their silence proves nothing.
package analysis

import (
	"context"
	"sync"

	"codeintel/core/config"
	"codeintel/core/servers"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

// Machine is what the analyses of all roots share.
type Machine struct {
	Dirs    state.Dirs
	Parsers *syntax.Pool
	Models  *Models
}

// Store holds what has been worked out about one root.
type Store struct {
	machine  Machine
	life     context.Context
	outlines outlines
	parses   parses
	outside  lang.DiskCache

	mu      sync.Mutex          // guards indexes
	indexes map[string]*indexed // by config index_exclude
}

// NewStore reads nothing yet. It takes no more work once life has ended; then call Close.
func NewStore(life context.Context, machine Machine) *Store {
	return &Store{machine: machine, life: life, indexes: map[string]*indexed{}}
}

// Close releases the indexes.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, x := range s.indexes {
		x.index.Close()
	}
}

// Analyzer answers for one call.
type Analyzer struct {
	Root    root.Root
	View    *project.View
	Servers *servers.Router
	Parsers *syntax.Pool

	config config.Config
	client Client
	store  *Store
}

// Client is the caller. An index keeps the variables of the one that opened it, for work that nobody asks for.
type Client struct {
	Variables config.Variables
	// With MayInstall, a missing model is downloaded as Env says.
	MayInstall bool
	Env        root.Env
}

// Analyzer is the store as one call sees it.
func (s *Store) Analyzer(router *servers.Router, settings config.Config, client Client) *Analyzer {
	return &Analyzer{
		Root: router.Root, View: router.View, Servers: router, Parsers: s.machine.Parsers,
		config: settings, client: client, store: s,
	}
}

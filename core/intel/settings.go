package intel

import (
	"cmp"
	"log/slog"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"codeintel/core/workspace"
	"codeintel/index"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
)

const variablePrefix = "LAZY_INTEL_"

// Settings are fixed for the life of a host.
type Settings struct {
	// Serving is set for an MCP server, which may be asked about other trees than
	// its context's: the allowed roots, and the worktrees of their repositories.
	Serving bool
	Allowed []root.Root
	// Handshake, if set, holds back downloads until it closes.
	Handshake <-chan struct{}
	Log       *slog.Logger

	MaxRoots, MaxServerRoots   int
	AutoIndex                  bool
	policy                     index.Policy
	queryTimeout, probeTimeout time.Duration
	embedding, transport       string
	denied                     map[string]string // to the reason
}

// Close makes settings attachable to a host.
func (*Settings) Close() {}

// Configure gives a host its settings, before its first call. Without that it
// reads them from its environment.
func Configure(h *workspace.Host, s *Settings) { workspace.Global(h, func() *Settings { return s }) }

func settingsOf(h *workspace.Host) *Settings {
	return workspace.Global(h, func() *Settings { return ReadSettings(h.Env, h.Dirs) })
}

// ReadSettings reads the variables that count on every front end.
func ReadSettings(env root.Env, dirs state.Dirs) *Settings {
	number := func(name string, usual, low, high float64) int {
		value, err := strconv.ParseFloat(strings.TrimSpace(env.Get(variablePrefix+name)), 64)
		if err != nil || math.IsNaN(value) {
			value = usual
		}
		return int(min(max(value, low), high))
	}
	duration := func(name string, usual, low, high float64) time.Duration {
		return time.Duration(number(name, usual, low, high)) * time.Millisecond
	}
	s := &Settings{
		Log:      slog.New(slog.DiscardHandler),
		MaxRoots: number("MAX_ROOTS", 8, 1, 64), MaxServerRoots: number("SERENA_MAX_CLIENTS", 2, 1, 8),
		AutoIndex: env.Get(variablePrefix+"AUTO_INDEX") != "false",
		policy: index.Policy{
			Tick: duration("MAINTENANCE_MS", 5000, 0, 300_000), MaxStale: duration("MAX_STALE_MS", 60_000, 5000, 3_600_000),
			Timeout: duration("INDEX_TIMEOUT_MS", 120_000, 5000, 1_800_000), AutoRepair: env.Get(variablePrefix+"AUTO_REPAIR") != "false",
		},
		queryTimeout: duration("TIMEOUT_MS", 30_000, 1000, 120_000), probeTimeout: duration("PROBE_TIMEOUT_MS", 20_000, 1000, 120_000),
		embedding: strings.TrimSpace(env.Get(variablePrefix + "EMBEDDING")), transport: "auto", denied: map[string]string{},
	}
	if mode := env.Get(variablePrefix + "ZVEC_MODE"); mode == "direct" || mode == "server" {
		s.transport = mode
	}
	deny := func(dir, reason string) {
		if absolute, err := filepath.Abs(dir); err == nil && dir != "" {
			resolved, _ := root.Canonical(absolute)
			s.denied[resolved] = reason
		}
	}
	for _, dir := range filepath.SplitList(env.Get(variablePrefix + "DENY_ROOTS")) {
		deny(dir, "it is listed in "+variablePrefix+"DENY_ROOTS")
	}
	deny(cmp.Or(env.Get("OMP_HOME"), env.Get("HOME")+"/.omp"), "it holds OMP's private state")
	deny(cmp.Or(env.Get("ZVEC_GREP_HOME"), env.Get("HOME")+"/.zvec-grep"), "it holds zvec-grep's private state")
	deny(dirs.Home, "it holds codeintel's private state")
	return s
}

// ServerRoots reads an MCP server's boot root and its further allowed roots.
func ServerRoots(env root.Env) (boot root.Root, allowed []root.Root, err error) {
	dir, err := filepath.Abs(env.Get(variablePrefix + "ROOT"))
	if err == nil {
		boot, err = root.Open(dir)
	}
	if err != nil {
		return "", nil, model.Problemf(model.InvalidConfig, "%sROOT: %v", variablePrefix, err)
	}
	for _, entry := range filepath.SplitList(env.Get(variablePrefix + "ALLOWED_ROOTS")) {
		if entry = strings.TrimSpace(entry); entry != "" {
			opened, err := root.Open(entry)
			if err != nil {
				return "", nil, model.Problemf(model.InvalidConfig, "%sALLOWED_ROOTS: %v", variablePrefix, err)
			}
			allowed = append(allowed, opened)
		}
	}
	return boot, allowed, nil
}

package config

import (
	"cmp"
	"log/slog"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
)

// VariablePrefix begins the name of each variable.
const VariablePrefix = "LAZY_INTEL_"

// Variables are the settings that come from the environment. They are fixed for the life of a host.
type Variables struct {
	// Serving is set for an MCP server, which may be asked about other trees than
	// its context's: the allowed roots, and the worktrees of their repositories.
	Serving bool
	Allowed []root.Root
	// Handshake, if set, holds back downloads until it closes.
	Handshake <-chan struct{}
	Log       *slog.Logger

	AutoIndex                           bool
	Maintenance, MaxStale, IndexTimeout time.Duration
	AutoRepair                          bool
	QueryTimeout, ProbeTimeout          time.Duration
	Embedding                           string
	Denied                              map[string]string // to the reason
}

// ReadVariables reads the variables that count on every front end.
func ReadVariables(env root.Env, dirs state.Dirs) *Variables {
	duration := func(name string, usual, low, high float64) time.Duration {
		return time.Duration(number(env, name, usual, low, high)) * time.Millisecond
	}
	s := &Variables{
		Log:         slog.New(slog.DiscardHandler),
		AutoIndex:   env.Get(VariablePrefix+"AUTO_INDEX") != "false",
		Maintenance: duration("MAINTENANCE_MS", 5000, 0, 300_000), MaxStale: duration("MAX_STALE_MS", 60_000, 5000, 3_600_000),
		IndexTimeout: duration("INDEX_TIMEOUT_MS", 120_000, 5000, 1_800_000), AutoRepair: env.Get(VariablePrefix+"AUTO_REPAIR") != "false",
		QueryTimeout: duration("TIMEOUT_MS", 30_000, 1000, 120_000), ProbeTimeout: duration("PROBE_TIMEOUT_MS", 20_000, 1000, 120_000),
		Embedding: strings.TrimSpace(env.Get(VariablePrefix + "EMBEDDING")), Denied: map[string]string{},
	}
	deny := func(dir, reason string) {
		if absolute, err := filepath.Abs(dir); err == nil && dir != "" {
			resolved, _ := root.Canonical(absolute)
			s.Denied[resolved] = reason
		}
	}
	for _, dir := range filepath.SplitList(env.Get(VariablePrefix + "DENY_ROOTS")) {
		deny(dir, "it is listed in "+VariablePrefix+"DENY_ROOTS")
	}
	deny(cmp.Or(env.Get("OMP_HOME"), env.Get("HOME")+"/.omp"), "it holds OMP's private state")
	deny(cmp.Or(env.Get("ZVEC_GREP_HOME"), env.Get("HOME")+"/.zvec-grep"), "it holds zvec-grep's private state")
	deny(dirs.Home, "it holds codeintel's private state")
	return s
}

func number(env root.Env, name string, usual, low, high float64) int {
	value, err := strconv.ParseFloat(strings.TrimSpace(env.Get(VariablePrefix+name)), 64)
	if err != nil || math.IsNaN(value) {
		value = usual
	}
	return int(min(max(value, low), high))
}

// serversPerRoot leaves room for two languages, each with its trial lane.
const serversPerRoot = 4

// Caps are the config keys that an MCP server's variables stand for, where those are set.
func Caps(env root.Env) map[string]any {
	caps := map[string]any{}
	if env.Get(VariablePrefix+"MAX_ROOTS") != "" {
		caps["max_workspaces"] = number(env, "MAX_ROOTS", 8, 1, 64)
	}
	if env.Get(VariablePrefix+"SERENA_MAX_CLIENTS") != "" {
		caps["max_servers"] = serversPerRoot * number(env, "SERENA_MAX_CLIENTS", 2, 1, 8)
	}
	return caps
}

// ServerRoots reads an MCP server's boot root and its further allowed roots.
func ServerRoots(env root.Env) (boot root.Root, allowed []root.Root, err error) {
	dir, err := filepath.Abs(env.Get(VariablePrefix + "ROOT"))
	if err == nil {
		boot, err = root.Open(dir)
	}
	if err != nil {
		return "", nil, model.Problemf(model.InvalidConfig, "%sROOT: %v", VariablePrefix, err)
	}
	for _, entry := range filepath.SplitList(env.Get(VariablePrefix + "ALLOWED_ROOTS")) {
		if entry = strings.TrimSpace(entry); entry != "" {
			opened, err := root.Open(entry)
			if err != nil {
				return "", nil, model.Problemf(model.InvalidConfig, "%sALLOWED_ROOTS: %v", VariablePrefix, err)
			}
			allowed = append(allowed, opened)
		}
	}
	return boot, allowed, nil
}

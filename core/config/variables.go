package config

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
)

// VariablePrefix begins the name of each variable.
const VariablePrefix = "LAZY_INTEL_"

// Variables are the settings that come from a caller's environment.
type Variables struct {
	AutoIndex, AutoRepair               bool
	Maintenance, MaxStale, IndexTimeout time.Duration
	QueryTimeout, ProbeTimeout          time.Duration
	Embedding                           string
}

// ReadVariables reads the variables that count on every front end.
func ReadVariables(env root.Env) Variables {
	duration := func(name string, usual, low, high float64) time.Duration {
		return time.Duration(number(env, name, usual, low, high)) * time.Millisecond
	}
	return Variables{
		AutoIndex:    env.Get(VariablePrefix+"AUTO_INDEX") != "false",
		AutoRepair:   env.Get(VariablePrefix+"AUTO_REPAIR") != "false",
		Maintenance:  duration("MAINTENANCE_MS", 5000, 0, 300_000),
		MaxStale:     duration("MAX_STALE_MS", 60_000, 5000, 3_600_000),
		IndexTimeout: duration("INDEX_TIMEOUT_MS", 120_000, 5000, 1_800_000),
		QueryTimeout: duration("TIMEOUT_MS", 30_000, 1000, 120_000),
		ProbeTimeout: duration("PROBE_TIMEOUT_MS", 20_000, 1000, 120_000),
		Embedding:    strings.TrimSpace(env.Get(VariablePrefix + "EMBEDDING")),
	}
}

// WithoutVariables is the environment for a process that must not hand its starter's variables to other callers.
func WithoutVariables(env root.Env) root.Env {
	return slices.DeleteFunc(env.Without("OMP_HOME", "ZVEC_GREP_HOME"), func(entry string) bool {
		return strings.HasPrefix(entry, VariablePrefix)
	})
}

// DeniedRoots gives the reason for each folder that may not be a root. Relative ones start from cwd.
func DeniedRoots(env root.Env, cwd string, dirs state.Dirs) map[string]string {
	denied := map[string]string{}
	deny := func(dir, reason string) {
		if dir == "" {
			return
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(cwd, dir)
		}
		resolved, _ := root.Canonical(filepath.Clean(dir))
		denied[resolved] = reason
	}
	for _, dir := range filepath.SplitList(env.Get(VariablePrefix + "DENY_ROOTS")) {
		deny(dir, "it is listed in "+VariablePrefix+"DENY_ROOTS")
	}
	deny(cmp.Or(env.Get("OMP_HOME"), env.Get("HOME")+"/.omp"), "it holds OMP's private state")
	deny(cmp.Or(env.Get("ZVEC_GREP_HOME"), env.Get("HOME")+"/.zvec-grep"), "it holds zvec-grep's private state")
	denied[dirs.Home] = "it holds codeintel's private state"
	return denied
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
		entry = strings.TrimSpace(entry)
		if entry == "" {
			continue
		}
		opened, err := root.Open(entry)
		if err != nil {
			return "", nil, model.Problemf(model.InvalidConfig, "%sALLOWED_ROOTS: %v", VariablePrefix, err)
		}
		allowed = append(allowed, opened)
	}
	return boot, allowed, nil
}

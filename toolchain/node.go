package toolchain

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
)

const (
	minNodeMajor  = 20
	probeDeadline = 20 * time.Second
)

// Runtime is a program of the user's that has been seen to run.
type Runtime struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	Why     string `json:"why"`
}

// Where installers and version managers put Node, for a host whose PATH is minimal.
var usualNodeFolders = []string{
	"/usr/local/bin", "/opt/homebrew/bin", "/usr/bin", "/home/linuxbrew/.linuxbrew/bin", "~/.local/bin",
	"~/.nvm/versions/node/*/bin", "~/.volta/tools/image/node/*/bin", "~/.asdf/installs/nodejs/*/bin",
	"~/.local/share/mise/installs/node/*/bin", "~/.local/share/fnm/node-versions/*/installation/bin",
	"~/Library/Application Support/fnm/node-versions/*/installation/bin",
}

// FindNode returns the configured Node, or else the first of version 20 or later
// on PATH or in a usual place. It never runs one that lies inside the root.
func FindNode(ctx context.Context, configured string, r root.Root, env root.Env) (Runtime, error) {
	var tried []string
	seen := map[string]bool{}
	for _, candidate := range nodeCandidates(configured, env) {
		resolved, err := filepath.EvalSymlinks(candidate.Path)
		if err != nil || seen[resolved] {
			continue
		}
		seen[resolved] = true
		if r.Contains(resolved) || r.Contains(candidate.Path) {
			tried = append(tried, candidate.Path+" lies inside the project")
			continue
		}
		node, err := probeNode(ctx, candidate.Path, r.SafeEnv(env))
		switch {
		case ctx.Err() != nil:
			return Runtime{}, ctx.Err()
		case err != nil:
			tried = append(tried, fmt.Sprintf("%s does not run: %v", candidate.Path, err))
		case r.Contains(node.Path):
			tried = append(tried, candidate.Path+" leads into the project")
		case major(node.Version) < minNodeMajor:
			tried = append(tried, candidate.Path+" is version "+node.Version)
		default:
			node.Why = candidate.Why
			return node, nil
		}
	}
	switch {
	case len(tried) > 0:
	case configured != "":
		tried = []string{fmt.Sprintf("config `node` names %q, which was not found", configured)}
	default:
		tried = []string{"there is none on PATH (" + env.Get("PATH") + ") or in the usual install folders"}
	}
	return Runtime{}, model.Problemf(model.RuntimeMissing,
		"Node %d or later is needed, but %s; install it, or set config `node` to its full path",
		minNodeMajor, strings.Join(tried, ", and "))
}

func nodeCandidates(configured string, env root.Env) []Runtime {
	if filepath.IsAbs(configured) {
		return []Runtime{{Path: filepath.Clean(configured), Why: "config `node` names it"}}
	}
	name := configured
	if name == "" {
		name = "node"
	}
	var candidates []Runtime
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		if filepath.IsAbs(dir) {
			candidates = append(candidates, Runtime{Path: filepath.Join(dir, name), Why: "first usable on PATH"})
		}
	}
	for _, dir := range expandFolders(usualNodeFolders, env) {
		const why = "none usable on PATH; found in a usual install folder"
		candidates = append(candidates, Runtime{Path: filepath.Join(dir, name), Why: why})
	}
	return candidates
}

// expandFolders resolves ~ and *, with the last match of each pattern first.
func expandFolders(patterns []string, env root.Env) []string {
	var dirs []string
	for _, pattern := range patterns {
		if rest, inHome := strings.CutPrefix(pattern, "~"); inHome {
			if !filepath.IsAbs(env.Get("HOME")) {
				continue
			}
			pattern = env.Get("HOME") + rest
		}
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches)
		dirs = append(dirs, matches...)
	}
	return dirs
}

type programID struct {
	path  string
	stamp stamp.Stamp
}

var provenNodes sync.Map // programID to Runtime

// probeNode asks for the real binary, since a version manager's shim would
// otherwise let each project's folder pick another.
func probeNode(ctx context.Context, path string, env root.Env) (Runtime, error) {
	id := programID{path, stamp.Of(path)}
	if known, found := provenNodes.Load(id); found && root.Executable(known.(Runtime).Path) {
		return known.(Runtime), nil
	}
	output, err := Ask(ctx, env, path, "-p", `process.versions.node + " " + process.execPath`)
	if err != nil {
		return Runtime{}, err
	}
	version, binary, _ := strings.Cut(output, " ")
	if major(version) == 0 || !filepath.IsAbs(binary) {
		return Runtime{}, errors.New("it does not answer as Node does")
	}
	node := Runtime{Path: binary, Version: version}
	provenNodes.Store(id, node)
	return node, nil
}

// Major is the first number of its version.
func (r Runtime) Major() int { return major(r.Version) }

func major(version string) int {
	first, _, _ := strings.Cut(version, ".")
	number, _ := strconv.Atoi(first)
	return number
}

package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"codeintel/core"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/text"
)

const (
	// OMPEntry is the key of our entry. OMP names the tool after it, and users' approval rules match on that.
	OMPEntry  = "lazy-intel"
	ompSchema = "https://raw.githubusercontent.com/can1357/oh-my-pi/main/packages/coding-agent/src/config/mcp-schema.json"
	// ompTimeout is the longest index job and then the longest query, in milliseconds.
	ompTimeout = 1_800_000 + 120_000
)

// superseded are the servers whose jobs this one does.
var superseded = []string{"zvec-grep", "codegraph", "serena"}

var ompVariables = [][2]string{
	{"LAZY_INTEL_TIMEOUT_MS", "30000"}, {"LAZY_INTEL_INDEX_TIMEOUT_MS", "600000"}, {"LAZY_INTEL_AUTO_INDEX", "true"},
	{"LAZY_INTEL_AUTO_REPAIR", "true"}, {"LAZY_INTEL_MAINTENANCE_MS", "5000"}, {"LAZY_INTEL_ZVEC_MODE", "auto"},
	{"LAZY_INTEL_SERENA_CONTEXT", "agent"}, {"SERENA_USAGE_REPORTING", "false"}, {"DO_NOT_TRACK", "1"},
}

// UserOMPFile is the user's own MCP configuration for OMP.
func UserOMPFile(env root.Env) string {
	if dir := env.Get("PI_CODING_AGENT_DIR"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "mcp.json")
	}
	return filepath.Join(env.Get("HOME"), ".omp", "agent", "mcp.json")
}

// ompConfig is a configuration file, with all that we do not change kept as it was.
type ompConfig struct {
	top, servers object
	disabled     []string
}

func readOMP(path string) (c ompConfig, err error) {
	content, err := text.ReadBytes(path, 16<<20)
	if _, absent := os.Stat(path); errors.Is(absent, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return c, err
	}
	content = bytes.TrimPrefix(content, []byte(text.BOM))
	fault := ""
	if err := json.Unmarshal(content, new(json.RawMessage)); err != nil {
		fault = "it is not valid JSON (" + err.Error() + ")"
	} else if !c.top.decode(content) {
		fault = "its top level is not an object"
	} else if servers := c.top.get("mcpServers"); servers != nil && !c.servers.decode(servers) {
		fault = "mcpServers is not an object"
	} else if disabled := c.top.get("disabledServers"); disabled != nil && !decodeStrings(disabled, &c.disabled) {
		fault = "disabledServers is not a list of strings"
	}
	if fault != "" {
		return c, model.Problemf(model.InvalidConfig, "%s was left as it is: %s; correct it and run this again", path, fault)
	}
	return c, nil
}

func decodeStrings(raw json.RawMessage, into *[]string) bool {
	var items []*string
	return json.Unmarshal(raw, &items) == nil && items != nil && !slices.Contains(items, nil) && json.Unmarshal(raw, into) == nil
}

// InstallOMP merges our entry into a configuration file. Cwd is empty for the user's own file.
func InstallOMP(path, program, cwd string) error {
	c, err := readOMP(path)
	if err != nil {
		return err
	}
	var old, oldEnv, env, entry object
	_ = old.decode(c.servers.get(OMPEntry)) && oldEnv.decode(old.get("env")) // an entry of another shape has nothing to keep
	for _, variable := range ompVariables {
		env.set(variable[0], variable[1])
	}
	for _, kept := range oldEnv {
		env.set(kept.key, kept.value)
	}
	entry.set("type", "stdio")
	entry.set("command", program)
	entry.set("args", []string{"serve"})
	entry.set("timeout", ompTimeout)
	entry.set("env", env)
	if cwd != "" {
		entry.set("cwd", cwd)
	}
	c.servers = slices.DeleteFunc(c.servers, func(m member) bool { return slices.Contains(superseded, m.key) })
	c.servers.set(OMPEntry, entry)
	var disabled []string
	for _, name := range append(c.disabled, superseded...) {
		if !slices.Contains(disabled, name) {
			disabled = append(disabled, name)
		}
	}
	if c.top.get("$schema") == nil {
		c.top = slices.Insert(c.top, 0, member{"$schema", core.Encode(ompSchema)})
	}
	c.top.set("mcpServers", c.servers)
	c.top.set("disabledServers", disabled)

	var out bytes.Buffer
	// A link, as into a folder of dotfiles, stays a link.
	target, err := root.Canonical(path)
	if err = errors.Join(err, json.Indent(&out, core.Encode(c.top), "", "  ")); err == nil {
		err = os.MkdirAll(filepath.Dir(target), 0o755)
	}
	if err == nil {
		err = state.WriteFile(target, append(out.Bytes(), '\n'))
	}
	if err != nil {
		return model.Problemf(model.Unreadable, "%s cannot be written (%v); check its folder's permissions", path, err)
	}
	return nil
}

// StillEnabled lists the superseded servers that the user's own file has on. OMP
// heeds disabledServers only there, so a project's file cannot switch them off.
func StillEnabled(userFile string) []string {
	c, _ := readOMP(userFile) // what cannot be read enables nothing
	return slices.DeleteFunc(slices.Clone(superseded), func(name string) bool {
		var entry object
		return !entry.decode(c.servers.get(name)) || string(entry.get("enabled")) == "false" || slices.Contains(c.disabled, name)
	})
}

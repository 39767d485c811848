package clients

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"codeintel/internal/clients/configfile"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

var codex = Client{
	Name: "codex", Title: "Codex", Next: "start a new session, trust the project, and approve the hooks with /hooks",
	programs: []string{"codex"}, folder: ".codex",
	userFolder: func(env root.Env) string { return folderFrom(env, "CODEX_HOME", ".codex") },
	files: func(s Setup, folder string) []file {
		hooks := s.hooks(grouped, []hook{
			{"UserPromptSubmit", "", start}, {"SubagentStart", "", start},
			{"PostToolUse", "Bash|apply_patch", postEdit},
			{"Stop", "", stop}, {"SubagentStop", "", stop}, {"SessionEnd", "", end},
		})
		return []file{
			s.codexConfig(filepath.Join(folder, "config.toml")),
			jsonFile(filepath.Join(folder, "hooks.json"), hooks),
			ownFile(filepath.Join(folder, "rules", "codeintel.rules"), codexRulesEffect, "#", codexRules),
		}
	},
	instructions: func(s Setup, folder string) instructionFiles {
		override := s.scoped(folder, "AGENTS.override.md")
		return instructionFiles{usual: s.scoped(folder, "AGENTS.md"), preferred: []string{override}}
	},
}

// codexRules lets the commands that only read reach the sidecar, which Codex's sandbox forbids.
const (
	codexRules = `prefix_rule(
    pattern = ["codeintel", ["refs", "def", "callers", "source", "search", "check"]],
    decision = "allow",
)
`
	codexRulesEffect = "approval of refs, def, callers, source, search and check, which then run outside its sandbox"
)

// codexTable has no comments to mark its ends, since Codex puts tables of its own between such marks.
// Left to itself, Codex puts the tools behind a search.
// It hides all but a few variables from a server. These let it find the user's sidecar and toolchains.
const codexTable = `[mcp_servers.codeintel]
command = %s
args = ["serve", "--tools", "all"]
tool_timeout_sec = 600
omit_tools_from = ["deferred"]
env_vars = ["CODEINTEL_HOME", "CODEINTEL_TOOLS", "CODEINTEL_OFFLINE", "XDG_STATE_HOME", "VIRTUAL_ENV", "CONDA_PREFIX"]`

// codexEntryKeys is how many keys codexTable sets.
var codexEntryKeys = strings.Count(codexTable, "\n")

func codexEntry(content string) (entry object, err error) {
	var config struct {
		Servers map[string]object `toml:"mcp_servers"`
	}
	err = toml.Unmarshal([]byte(strings.TrimPrefix(content, text.BOM)), &config)
	var syntax *toml.DecodeError
	if errors.As(err, &syntax) {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("it is not valid TOML for Codex (line %d: %w)", line, err)
	} else if err != nil {
		return nil, fmt.Errorf("it is not valid TOML (%w)", err)
	}
	if entry, found := config.Servers[serverName]; found && entry == nil {
		return object{}, nil
	}
	return config.Servers[serverName], nil
}

func (s Setup) codexConfig(path string) file {
	remove := func(content string) (edited, error) {
		entry, err := codexEntry(content)
		if err != nil || entry == nil {
			return edited{text: content}, err
		}
		program, _ := entry["command"].(string)
		rest, found := configfile.CutBlock(content, fmt.Sprintf(codexTable, encode(program)))
		if !found || !s.isProgram(program) || len(entry) != codexEntryKeys {
			const kept = "the entry mcp_servers." + serverName + " is your own, and stays as it is"
			return edited{text: content, notes: []string{kept}}, nil
		}
		return edited{text: rest}, nil
	}
	add := func(content string) (edited, error) {
		without, err := remove(content)
		if err != nil || len(without.notes) > 0 {
			return without, err
		}
		table := fmt.Sprintf(codexTable, encode(s.Program))
		if _, found := configfile.CutBlock(content, table); found {
			return edited{text: content}, nil
		}
		isNew := without.text == content
		content = configfile.AppendBlock(without.text, table)
		if _, err := codexEntry(content); err != nil {
			return edited{}, errors.New("mcp_servers is written inline, so no table can be added to it")
		}
		return edited{text: content, grew: isNew}, nil
	}
	return file{path: path, what: "MCP entry", add: add, remove: remove}
}

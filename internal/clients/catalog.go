package clients

import (
	"path/filepath"
	"slices"

	"codeintel/internal/clients/configfile"
	"codeintel/internal/root"
)

type (
	object = map[string]any
	at     = configfile.Path
)

var serveArguments = []string{"serve", "--tools", "all"}

// ClaudeToolPrefix opens the names that Claude Code gives our MCP tools.
const ClaudeToolPrefix = "mcp__" + serverName + "__"

const claudeTools = "^(Read|Edit|MultiEdit|Write|NotebookEdit|Bash|" + ClaudeToolPrefix + "code_.*)$"

var claude = Client{
	Name: "claude", Title: "Claude Code", Next: "start a new session, and trust the folder",
	programs: []string{"claude"}, folder: ".claude", userFolder: claudeFolder,
	files: func(s Setup, folder string) []file {
		servers := s.inProject(".mcp.json")
		settings := []part{
			s.hooks(grouped, []hook{
				{"UserPromptSubmit", "", start}, {"SubagentStart", "", start},
				{"PostToolUse", claudeTools, postEdit},
				{"PostToolUseFailure", "Bash", postEdit},
				{"Stop", "", stop}, {"SubagentStop", "", stop}, {"SessionEnd", "", end},
			}),
			s.allowed(at{"permissions", "allow"}, ClaudeToolPrefix),
		}
		if s.Global {
			servers = filepath.Join(folderFrom(s.Env, "CLAUDE_CONFIG_DIR", ""), ".claude.json")
		} else {
			settings = append(settings, listed("approval of the MCP entry", at{"enabledMcpjsonServers"}, serverName))
		}
		entry := object{"type": "stdio", "command": s.Program, "args": serveArguments}
		return []file{
			jsonFile(servers, s.server(at{"mcpServers", serverName}, entry)),
			jsonFile(filepath.Join(folder, "settings.json"), settings...),
		}
	},
	instructions: func(s Setup, folder string) instructionFiles {
		usual := s.scoped(folder, "CLAUDE.md")
		if s.Global {
			return instructionFiles{usual: usual}
		}
		preferred := []string{usual, filepath.Join(folder, "CLAUDE.md")}
		return instructionFiles{usual: usual, preferred: preferred, hides: s.inProject("AGENTS.md")}
	},
}

func claudeFolder(env root.Env) string { return folderFrom(env, "CLAUDE_CONFIG_DIR", ".claude") }

var opencode = Client{
	Name: "opencode", Title: "opencode",
	Next:     `start a new session; it asks before a tool only if its "permission" setting says so`,
	programs: []string{"opencode"}, folder: ".opencode",
	userFolder: func(env root.Env) string {
		return filepath.Join(folderFrom(env, "XDG_CONFIG_HOME", ".config"), "opencode")
	},
	files: func(s Setup, folder string) []file {
		entry := object{"type": "local", "command": append([]string{s.Program}, serveArguments...)}
		server := s.server(at{"mcp", serverName}, entry)
		parts := s.withClaudeInstructions(server)
		plain := jsonFile(s.scoped(folder, "opencode.json"), parts...)
		commented := jsonFile(s.scoped(folder, "opencode.jsonc"), parts...)
		plain.unused = exists(commented.path)
		commented.unused = !plain.unused
		return []file{plain, commented, s.plugin(filepath.Join(folder, "plugins"), opencodePlugin)}
	},
	instructions: func(s Setup, folder string) instructionFiles {
		usual := s.scoped(folder, "AGENTS.md")
		return instructionFiles{usual: usual, preferred: []string{usual, s.scoped(claudeFolder(s.Env), "CLAUDE.md")}}
	},
}

// withClaudeInstructions has opencode go on reading a project's CLAUDE.md. By itself it does so
// only while there is no AGENTS.md, which the setup of another client makes.
func (s Setup) withClaudeInstructions(server part) []part {
	named := listed("CLAUDE.md as instructions", at{"instructions"}, "./CLAUDE.md")
	if s.Global {
		return []part{server}
	}
	atRisk := hasOwnText(s.inProject("CLAUDE.md")) && !hasOwnText(s.inProject("AGENTS.md"))
	if !atRisk {
		named.what, named.add = "", func(*configfile.JSON) string { return "" }
	}
	remove := func(d *configfile.JSON) string {
		if !d.Has(at{"mcp", serverName}) {
			return "" // it has not been set up, so the line is the user's
		}
		return named.remove(d)
	}
	return []part{server, {named.what, named.add, remove}}
}

var cursor = Client{
	Name: "cursor", Title: "Cursor", Next: "switch the server on in its MCP settings",
	programs: []string{"cursor", "cursor-agent"}, folder: ".cursor",
	userFolder: func(env root.Env) string { return filepath.Join(env.Get("HOME"), ".cursor") },
	files: func(s Setup, folder string) []file {
		// Cursor may start the server in the home folder.
		arguments := slices.Concat(serveArguments, []string{"--root", "${workspaceFolder}"})
		entry := object{"type": "stdio", "command": s.Program, "args": arguments}
		hooks := s.hooks(flat, []hook{
			{"beforeSubmitPrompt", "", start}, {"postToolUse", "Read|Write|Delete|Shell", postEdit},
			{"stop", "", stop}, {"sessionEnd", "", end},
		})
		return []file{
			jsonFile(filepath.Join(folder, "mcp.json"), s.server(at{"mcpServers", serverName}, entry)),
			jsonFile(filepath.Join(folder, "hooks.json"), versioned(hooks)),
		}
	},
	instructions: func(s Setup, _ string) instructionFiles {
		if s.Global {
			return instructionFiles{} // the user's rules are not kept in a file
		}
		return instructionFiles{usual: s.inProject("AGENTS.md")}
	},
}

const (
	// OMPEntry is the key of our entry in OMP, which names the tool after it. Users' approval rules match on that.
	OMPEntry = "lazy-intel"
	// OMPTimeout is the longest index job and then the longest query, in milliseconds.
	OMPTimeout = 1_800_000 + 120_000
)

// OMPFolder holds the user's own settings for OMP.
func OMPFolder(env root.Env) string { return folderFrom(env, "PI_CODING_AGENT_DIR", ".omp/agent") }

var omp = Client{
	Name: "omp", Title: "OMP", Next: "start a new session",
	programs: []string{"omp"}, folder: ".omp", userFolder: OMPFolder,
	files: func(s Setup, folder string) []file {
		entry := object{"type": "stdio", "command": s.Program, "args": []string{"serve"}, "timeout": OMPTimeout}
		return []file{
			jsonFile(filepath.Join(folder, "mcp.json"), s.server(at{"mcpServers", OMPEntry}, entry)),
			s.plugin(filepath.Join(folder, "extensions"), ompPlugin),
		}
	},
	instructions: func(s Setup, folder string) instructionFiles {
		own := filepath.Join(folder, "AGENTS.md")
		return instructionFiles{usual: s.scoped(folder, "AGENTS.md"), preferred: []string{own}}
	},
}

package clients

import (
	"fmt"
	"path/filepath"

	"codeintel/internal/clients/configfile"
	"codeintel/internal/root"
)

var gemini = Client{
	Name: "gemini", Title: "Gemini CLI", Next: "start a new session, and trust the folder",
	programs: []string{"gemini"}, folder: ".gemini", userFolder: geminiFolder,
	files: func(s Setup, folder string) []file {
		settings := filepath.Join(folder, "settings.json")
		server := s.server(at{"mcpServers", serverName}, object{"command": s.Program, "args": serveArguments})
		hooks := s.hooks(grouped, []hook{
			{"BeforeAgent", "", start},
			{"AfterTool", "^(read_file|write_file|replace|run_shell_command)$", postEdit},
			{"AfterAgent", "", stop}, {"SessionEnd", "", end},
		})
		if !s.Global {
			return []file{jsonFile(settings, server, hooks, s.geminiAllowed())}
		}
		policy := fmt.Sprintf(geminiPolicy, serverName, encode(s.ReadOnlyTools))
		return []file{
			jsonFile(settings, server, hooks),
			ownFile(filepath.Join(folder, "policies", "codeintel.toml"), readOnlyApproval, "#", policy),
		}
	},
	instructions: func(s Setup, folder string) instructionFiles {
		return instructionFiles{usual: s.scoped(folder, "GEMINI.md")}
	},
}

// geminiPolicy has a low priority, so that the user's own rules win.
const geminiPolicy = `[[rule]]
mcpName = %q
toolName = %s
decision = "allow"
priority = 1
`

func geminiFolder(env root.Env) string {
	return filepath.Join(folderFrom(env, "GEMINI_CLI_HOME", ""), ".gemini")
}

// geminiAllowed is for a project, whose policies Gemini CLI does not read. A project's list takes
// the place of the user's, so none is begun if the user has one.
func (s Setup) geminiAllowed() part {
	list := at{"tools", "allowed"}
	allowed := s.allowed(list, "mcp_"+serverName+"_")
	add := func(d *configfile.JSON) string {
		users, _ := configfile.Read(filepath.Join(geminiFolder(s.Env), "settings.json")) // then it has no list
		if !d.Has(list) && configfile.ParseJSON(users.Text).Len(list) > 0 {
			return "no tool is approved, since that would hide your own tools.allowed; --global approves them"
		}
		return allowed.add(d)
	}
	return part{allowed.what, add, allowed.remove}
}

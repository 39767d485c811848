// Package clients sets codeintel up in coding agents: an MCP entry, hooks, and a few lines of instructions.
package clients

import (
	"os"
	"path/filepath"
	"slices"

	"codeintel/internal/root"
	"codeintel/internal/state"
)

// serverName is the key of our MCP entry.
const serverName = "codeintel"

// Setup says what to set up, and where.
type Setup struct {
	Env   root.Env
	State state.Dirs
	// Root is the project, unless Global asks for the user's own files.
	Root   root.Root
	Global bool
	// Program is how clients start codeintel.
	Program string
	// ReadOnlyTools are the only tools that a client is told to allow without asking.
	ReadOnlyTools []string
	// Quiet hooks speak only at the end of a turn.
	Quiet  bool
	DryRun bool
}

// Client is a coding agent.
type Client struct {
	Name, Title string
	// Next is what the user still has to do in the client.
	Next string

	programs []string
	// folder holds its settings in a project, and userFolder those for every project.
	folder     string
	userFolder func(root.Env) string
	// files are those for the MCP entry and the hooks, given the folder of its settings.
	files func(s Setup, folder string) []file
	// instructions are the files that it may read, in its own order of preference.
	instructions func(s Setup, folder string) instructionFiles
}

// All lists the clients.
func All() []Client { return []Client{claude, codex, gemini, opencode, cursor, omp} }

// IsInstalled holds if the client's program is on PATH, or it has left settings for the user or the project.
func (c Client) IsInstalled(s Setup) bool {
	onPath := func(program string) bool {
		_, found := s.Root.LookPath(program, s.Env)
		return found
	}
	return slices.ContainsFunc(c.programs, onPath) || exists(c.userFolder(s.Env)) || exists(c.settingsFolder(s))
}

func (c Client) settingsFolder(s Setup) string {
	if s.Global {
		return c.userFolder(s.Env)
	}
	return s.inProject(c.folder)
}

func (s Setup) inProject(name string) string { return filepath.Join(s.Root.String(), name) }

// scoped is a file in the folder of the user's settings, or else at the top of the project.
func (s Setup) scoped(userFolder, name string) string {
	if s.Global {
		return filepath.Join(userFolder, name)
	}
	return s.inProject(name)
}

// folderFrom is the folder that a variable names, or else one in the home folder.
func folderFrom(env root.Env, variable, inHome string) string {
	if folder := env.Get(variable); filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(env.Get("HOME"), inHome)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

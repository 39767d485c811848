package lang

import (
	"context"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/toolchain"
)

// Project is one project of a language, with what is needed to work out its environment.
type Project struct {
	View *project.View
	// Dir is the project's folder, and Entry and Server are the catalogue's word on it.
	Dir    string
	Entry  catalog.Language
	Server catalog.Server
	// Env is the caller's whole environment, and Runtimes the programs that its config names, by key.
	Env      root.Env
	Runtimes map[string]string
	// Guests has the folder of the plugin for each language of components that the server is to read.
	Guests map[string]string
	// Trusted: the user lets the project's own code run. MayInstall: downloads are allowed.
	Trusted, MayInstall bool

	Dirs    state.Dirs
	Tools   *toolchain.Store
	Parsers *syntax.Pool
	// Tool is the folder of a pinned tool, which is installed first if that is allowed.
	Tool func(ctx context.Context, name string) (string, error)
	// Scratch is a folder that goes with the process.
	Scratch string
}

// CacheDir is a lasting folder for the server on this project.
func (p Project) CacheDir() (string, error) {
	return p.Dirs.Sub("servers", p.Server.Name+"-"+text.Digest([]byte(p.Dir))[:16])
}

// Environment is how one project finds its runtime and dependencies, worked out without
// running any of it. Every field is optional. A function about a file gives a reason, or "".
type Environment struct {
	// ID is equal for projects that resolve third-party imports alike.
	ID string
	// Why says what was chosen and why, for status.
	Why []string
	// ImportRoots are the folders from which the checker resolves absolute imports.
	ImportRoots []string
	// SearchPath adds the other places in which it looks.
	SearchPath *SearchPath

	// Settings and Initialization are laid over the server's; Env is added to its environment.
	Settings, Initialization map[string]any
	Env                      root.Env
	// Shown holds JSON files that the server is to see with other text than the disk's, by path.
	Shown map[string]string
	// Commands are for the server to execute before it is shown any file, as LSP's ExecuteCommandParams.
	Commands []map[string]any
	// Dir is the folder to show the server in place of the project's.
	Dir string

	// Watch lists unwatched files and folders whose change makes all this stale.
	Watch []string
	// Stale also says when to work all this out again. The server then restarts only if Stamp differs.
	Stale func() bool
	Stamp string

	// NeverChecked: the project's settings give the file no verdict, even when it is named.
	NeverChecked func(path string) string
	// OnlyWhenNamed: they leave it out of work on the whole project.
	OnlyWhenNamed func(path string) string
	// Unsearched: the server's searches pass over it, which makes a gap.
	Unsearched func(path string) string
	// HasSettings reports whether settings above a file decide if it belongs to a project.
	HasSettings func(path string) bool
	// SearchGaps are what searches are known to miss anywhere in the project.
	SearchGaps model.Gaps
	// CannotCheck is why the server, although it runs, has no verdicts.
	CannotCheck error

	// Review puts a server's findings in the light of the environment.
	Review func(Findings) Review
	// ReadAhead does, while the server checks a file, what Review would need if there are findings.
	ReadAhead func(path string, content *text.Text)
	// Confirm adds a second opinion to the findings on a file as it is on disk.
	Confirm func(context.Context, Findings) Review
}

// Findings are a server's on one text.
type Findings struct {
	Path        string
	Text        *text.Text
	Diagnostics []model.Diagnostic
	// Overlay holds the texts that stood in for the disk's.
	Overlay project.Overlay
}

// Review is what stands of some findings.
type Review struct {
	Kept []model.Diagnostic
	// Notes are facts about the check, such as dependencies that are not installed.
	Notes []string
	// ChecksOff says that the file was not checked as a reader would assume, and how to mend
	// that: checks are switched off, or the checker rejected its settings.
	ChecksOff []string
}

// Environments is the part of a language whose projects have dependencies to be worked out.
type Environments interface {
	Environment(ctx context.Context, p Project) (*Environment, error)
}

// EnvironmentOf works out a project's environment. By default there is nothing to it.
func EnvironmentOf(ctx context.Context, p Project) (*Environment, error) {
	if part, found := partOf[Environments](p.Entry.Name); found {
		return part.Environment(ctx, p)
	}
	return &Environment{}, nil
}

// Layouts is the part of a language in which several manifests can make up one project.
type Layouts interface {
	// ProjectDir is the folder to serve for the files of fileDir, whose nearest manifest is in manifestDir.
	ProjectDir(r root.Root, manifestDir, fileDir string) string
}

// ProjectDir is the folder of the project that a file belongs to. By default that is manifestDir.
func ProjectDir(language string, r root.Root, manifestDir, fileDir string) string {
	if part, found := partOf[Layouts](language); found {
		return part.ProjectDir(r, manifestDir, fileDir)
	}
	return manifestDir
}

// Versions is the part of a language whose choice of server depends on a package of the project.
type Versions interface {
	// Major is the major version of a package that a file's project uses.
	Major(name, path, checkout string) (major int, known bool)
}

// Holds reports whether a file's project meets a server's condition.
func Holds(language string, when catalog.Condition, path, checkout string) bool {
	if when.Package == "" {
		return true
	}
	part, found := partOf[Versions](language)
	if !found {
		return false
	}
	major, known := part.Major(when.Package, path, checkout)
	return known && major >= when.MinMajor
}

// Interpreters is the part of a language whose programs run on an interpreter of the project's.
type Interpreters interface {
	// Interpreter is the one that the checker reads the project with, so that debuggers agree with it.
	Interpreter(ctx context.Context, p Project) (string, error)
}

// InterpreterOf is the program that runs a project's code, or "" if its language needs none.
func InterpreterOf(ctx context.Context, p Project) (string, error) {
	if part, found := partOf[Interpreters](p.Entry.Name); found {
		return part.Interpreter(ctx, p)
	}
	return "", nil
}

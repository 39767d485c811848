package cpp

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"codeintel/internal/lazy"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
)

// compilation is one entry of compile_commands.json.
type compilation struct {
	Directory, File, Command string
	Arguments                []string
}

// flagsFor gives the options that decide what a file means, from where clangd has them, and their folder.
func flagsFor(p lang.Project, env *lang.Environment, path string) (dir string, flags []string) {
	view := p.View.View() // the environment outlives the call whose view it was given
	databases := slices.Clone(env.Watch)
	if dir, found := root.Nearest(filepath.Dir(path), p.Dir, database); found {
		databases = slices.Insert(databases, 0, filepath.Join(dir, database))
	}
	for _, name := range databases {
		if filepath.Base(name) != database {
			continue
		}
		var entries []compilation
		content, _ := view.Bytes(name, project.MaxScanBytes) // one that cannot be read has no entries
		_ = json.Unmarshal(content, &entries)
		for _, entry := range entries {
			if entry.File != path && filepath.Join(entry.Directory, entry.File) != path {
				continue
			}
			if entry.Arguments == nil {
				entry.Arguments, _ = shlex.Split(entry.Command)
			}
			return entry.Directory, meaningful(entry.Arguments)
		}
	}
	if dir, found := root.Nearest(filepath.Dir(path), p.Dir, "compile_flags.txt"); found {
		content, _ := view.Bytes(filepath.Join(dir, "compile_flags.txt"), project.MaxScanBytes)
		return dir, meaningful(strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' }))
	}
	guessed, _ := env.Initialization["fallbackFlags"].([]string)
	return p.Dir, meaningful(guessed)
}

var (
	// A value that starts with @ would name a file of further options.
	joinedFlag    = lazy.MustCompile(`^-(std=|[IDU]|isystem|iquote)[^@]`)
	separateFlags = []string{"-I", "-D", "-U", "-isystem", "-iquote", "-include"}
)

// meaningful keeps the language's version, macros and include folders. A project's other options may run its code.
func meaningful(arguments []string) (flags []string) {
	for i, argument := range arguments {
		switch {
		case joinedFlag.MatchString(argument):
			flags = append(flags, argument)
		case slices.Contains(separateFlags, argument) && i+1 < len(arguments) && isValue(arguments[i+1]):
			flags = append(flags, argument, arguments[i+1])
		}
	}
	return flags
}

func isValue(argument string) bool {
	return !strings.HasPrefix(argument, "@") && !strings.HasPrefix(argument, "-")
}

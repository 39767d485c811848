package pyenv

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/state"
)

// Pyright runs its interpreter twice, for the version and for the import paths.
// The stand-in uses only shell built-ins, so its folder and PATH do not matter.
const standInScript = `#!/bin/sh
# codeintel stand-in for Python, format 1
case "$*" in
*sys.version_info*) printf '%%s' %s ;;
*sys.prefix*) printf '%%s' %s ;;
*) exit 1 ;;
esac
`

// StandIn writes the program that a checker is given in place of the interpreter,
// and returns its path. Equal environments share one.
func (e *Environment) StandIn(dirs state.Dirs) (string, error) {
	dir, err := dirs.Sub("python", digestOf(e.Version, e.python.prefix, e.imports, e.renamed)[:16])
	if err != nil {
		return "", err
	}
	paths := append([]string{}, e.imports...)
	if len(e.renamed) > 0 {
		links := filepath.Join(dir, "renamed")
		if err := linkModules(links, e.renamed); err != nil {
			return "", err
		}
		paths = append(paths, links)
	}
	search, err := json.Marshal(map[string]any{"path": paths, "prefix": e.python.prefix})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "python")
	return path, writeProgram(path, fmt.Sprintf(standInScript, shellQuote(e.versionInfo()), shellQuote(string(search))))
}

// versionInfo is sys.version_info as JSON.
func (e *Environment) versionInfo() string {
	if e.Version == "" {
		return "null" // Pyright then assumes the latest that it knows
	}
	numbers := append(strings.Split(e.Version, "."), "0")[:3]
	return "[" + strings.Join(numbers, ",") + `,"final",0]`
}

// linkModules makes a folder from which each module can be imported by its own name.
func linkModules(dir string, targets map[string]string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for module, target := range targets {
		if filepath.Ext(target) == ".py" {
			module += ".py"
		}
		err := os.Symlink(target, filepath.Join(dir, module))
		if err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

// writeProgram makes a script runnable under another name first, so that no checker meets it half ready.
func writeProgram(path, script string) error {
	if readRaw(path) == script {
		return nil
	}
	draft := fmt.Sprintf("%s.%d.%p", path, os.Getpid(), &script)
	return errors.Join(state.WriteFile(draft, []byte(script)), os.Chmod(draft, 0o700), os.Rename(draft, path))
}

func shellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

package pyenv

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/state"
	"codeintel/internal/text"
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
	id := text.Digest(fmt.Append(nil, e.Version, e.python.prefix, e.imports, e.renamed))[:16]
	dir, err := dirs.Sub("python", id)
	if err != nil {
		return "", err
	}
	paths := append([]string{}, e.imports...)
	if len(e.renamed) > 0 {
		links, err := dirs.Sub("python", id, "renamed")
		if err != nil {
			return "", err
		}
		for module, target := range e.renamed {
			if filepath.Ext(target) == ".py" {
				module += ".py"
			}
			if err := os.Symlink(target, filepath.Join(links, module)); err != nil && !errors.Is(err, os.ErrExist) {
				return "", err
			}
		}
		paths = append(paths, links)
	}
	search, err := json.Marshal(map[string]any{"path": paths, "prefix": e.python.prefix})
	if err != nil {
		return "", err
	}
	version := "null" // Pyright then assumes the latest that it knows
	if e.Version != "" {
		version = "[" + strings.Join(slices.Concat(strings.Split(e.Version, "."), []string{"0"})[:3], ",") + `,"final",0]`
	}
	path, script := filepath.Join(dir, "python"), fmt.Sprintf(standInScript, shellQuote(version), shellQuote(string(search)))
	if readText(path) != script {
		// Made runnable under another name, so that no checker meets it half ready.
		draft := fmt.Sprintf("%s.%d.%p", path, os.Getpid(), &script)
		if err := errors.Join(state.WriteFile(draft, []byte(script)), os.Chmod(draft, 0o700), os.Rename(draft, path)); err != nil {
			return "", err
		}
	}
	return path, nil
}

// ForTy is the environment in the terms of ty, which reads a prefix without running it.
func (e *Environment) ForTy() map[string]any {
	paths := slices.DeleteFunc(slices.Clone(e.imports), func(dir string) bool {
		return slices.Contains(e.python.stdlib, dir) || slices.Contains(e.python.sites, dir) || !present(dir)
	})
	settings := map[string]any{"extra-paths": append([]string{}, paths...)}
	if e.python.prefix != "" {
		settings["python"] = e.python.prefix
	}
	return settings
}

func shellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

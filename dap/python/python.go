// Package python holds our extension of pydevd, the debugger inside debugpy. It is
// loaded from a session's scratch folder, so nothing is installed into a project.
// It shows values without running the program's code, and stops at failing tests.
package python

import (
	"cmp"
	"embed"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/root"
)

//go:embed launcher.py path/pydevd_plugins/extensions/*.py
var extension embed.FS

// noBytecode keeps Python from caching compiled modules. Many images set it, and
// debugpy then takes far longer to start. So the adapter runs without it, and the
// extension puts it back before the program is loaded.
const noBytecode = "PYTHONDONTWRITEBYTECODE"

// Install writes the extension under dir, and adds what loads it to the debuggee's own
// variables. It returns the environment for the adapter, whose folder is adapterDir.
func Install(dir, adapterDir string, env root.Env, variables map[string]string) (root.Env, error) {
	dir = filepath.Join(dir, "python")
	searchPath := filepath.SplitList(cmp.Or(variables["PYTHONPATH"], env.Get("PYTHONPATH")))
	variables["PYTHONPATH"] = strings.Join(append(searchPath, filepath.Join(dir, "path")), string(os.PathListSeparator))
	if value := env.Get(noBytecode); value != "" {
		variables["CODEINTEL_"+noBytecode] = value
	}
	// A module of the project must not stand in for one that the adapter needs.
	env = env.Without(noBytecode, "PYTHONPATH").With("CODEINTEL_DEBUGPY", filepath.Join(adapterDir, "..", ".."))
	return env, os.CopyFS(dir, extension)
}

// InstallDescriber writes the modules that describe values, which need no debugger, into a package's folder.
func InstallDescriber(dir string) error {
	for _, name := range []string{"codeintel_values.py", "codeintel_arrays.py"} {
		content, err := extension.ReadFile("path/pydevd_plugins/extensions/" + name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package pyenv

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"codeintel/internal/lazy"
	"codeintel/internal/proc"
	"codeintel/internal/root"
)

// installation is a Python and its library folders.
type installation struct {
	interpreter string
	version     string // 3.12.1 or 3.12; "" if unknown
	prefix      string
	stdlib      []string
	sites       []string // site-packages folders, present or not
}

var versionNumber = lazy.MustCompile(`\d+\.\d+(\.\d+)?`)

// readPrefix describes a virtual or conda environment from its files.
func readPrefix(seen *observer, prefix string, env root.Env) installation {
	python := installation{prefix: prefix, interpreter: filepath.Join(prefix, "bin", "python")}
	if other := python.interpreter + "3"; !seen.exists(python.interpreter) && seen.exists(other) {
		python.interpreter = other
	}
	config := map[string]string{}
	for line := range strings.Lines(seen.read(filepath.Join(prefix, "pyvenv.cfg"))) {
		key, setting, _ := strings.Cut(line, "=")
		config[strings.ToLower(strings.TrimSpace(key))] = strings.TrimSpace(setting)
	}
	python.version = versionNumber.FindString(cmp.Or(config["version"], config["version_info"]))

	sites := newestFirst(seen.glob(prefix, "lib/py*[23].*/site-packages"))
	if len(sites) == 0 {
		python.sites = seen.glob(prefix, "Lib/site-packages") // made on Windows, read through WSL
		return python
	}
	site := sites[max(0, slices.IndexFunc(sites, func(site string) bool {
		return strings.HasPrefix(python.version+".", siteVersion(site)+".")
	}))]
	python.version = cmp.Or(python.version, siteVersion(site))
	python.sites = []string{site}
	library := filepath.Base(filepath.Dir(site)) // python3.12
	if lib64, err := os.Lstat(filepath.Join(prefix, "lib64")); err == nil && lib64.IsDir() {
		python.sites = append(python.sites, filepath.Join(prefix, "lib64", library, "site-packages"))
	}

	base := prefix
	if filepath.IsAbs(config["home"]) {
		base = filepath.Dir(config["home"])
	}
	python.stdlib = []string{filepath.Join(base, "lib", library), filepath.Join(base, "lib", library, "lib-dynload")}
	if strings.EqualFold(config["include-system-site-packages"], "true") {
		python.sites = append(python.sites, absoluteOnly([]string{
			"~/.local/lib/" + library + "/site-packages",
			base + "/lib/" + library + "/site-packages", base + "/lib64/" + library + "/site-packages",
			base + "/local/lib/" + library + "/dist-packages", base + "/lib/python3/dist-packages",
		}, env.Get("HOME"))...)
	}
	return python
}

func siteVersion(site string) string {
	return versionNumber.FindString(filepath.Base(filepath.Dir(site)))
}

// With -I -S no .pth file, sitecustomize or module of the current folder is loaded.
const systemProbe = `import json, site, sys
json.dump({"interpreter": sys.executable, "version": "%d.%d.%d" % sys.version_info[:3], "prefix": sys.prefix,
    "stdlib": sys.path, "sites": [site.getusersitepackages()] + site.getsitepackages()}, sys.stdout)`

var probed sync.Map // a program's path, time and environment, to its installation

// probeSystem asks the user's own Python, which lies outside the project and may
// be a shim or a distribution's build with a layout of its own.
func probeSystem(ctx context.Context, path string, env root.Env) (installation, error) {
	info, err := os.Stat(path)
	if err != nil {
		return installation{}, err
	}
	key := fmt.Sprint(path, info.ModTime(), env.Get("HOME"), env.Get("PYENV_VERSION"))
	if known, found := probed.Load(key); found {
		return known.(installation), nil
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	// PYENV_DIR would let the project's folder pick the program behind a shim.
	spec := proc.Spec{Argv: []string{path, "-I", "-S", "-c", systemProbe}, Dir: "/", Env: env.Without("PYENV_DIR", "PWD")}
	output, err := proc.Output(ctx, spec, 1<<20)
	if err != nil {
		return installation{}, fmt.Errorf("it does not run (%w)", err)
	}
	var answer struct {
		Interpreter, Version, Prefix string
		Stdlib, Sites                []string
	}
	if json.Unmarshal(output, &answer) != nil || answer.Version == "" {
		return installation{}, fmt.Errorf("it does not answer as Python 3 does")
	}
	python := installation{cmp.Or(answer.Interpreter, path), answer.Version, answer.Prefix, answer.Stdlib, answer.Sites}
	// A shim may lead into a virtual environment, which -S hides.
	prefix := filepath.Dir(filepath.Dir(python.interpreter))
	if present(filepath.Join(prefix, "pyvenv.cfg")) {
		python = readPrefix(new(observer), prefix, env)
	}
	probed.Store(key, python)
	return python, nil
}

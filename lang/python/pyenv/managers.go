package pyenv

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"codeintel/internal/lazy"
	"codeintel/internal/root"
)

// managers are the tools that keep a project's environment outside it. Each lists
// the folders where it would have put the one for dir, best first.
var managers = []struct {
	why  string
	find func(seen *observer, dir string, env root.Env) []string
}{
	{"UV_PROJECT_ENVIRONMENT names it", uvEnvironments},
	{"Poetry's environment for the project", poetryEnvironments},
	{"Pipenv's environment for the project", pipenvEnvironments},
	{"the conda environment that the project's environment file names", condaEnvironments},
	{"the pyenv version that the project's .python-version names", pyenvEnvironments},
}

func uvEnvironments(seen *observer, dir string, env root.Env) []string {
	if place := env.Get("UV_PROJECT_ENVIRONMENT"); place != "" && seen.exists(filepath.Join(dir, "uv.lock")) {
		return []string{resolve(dir, place)}
	}
	return nil
}

var unsafeInName = lazy.MustCompile("[ &$`!*@\"()\\[\\]\\\\\r\n\t]")

// hashedName is how Poetry and Pipenv name an environment after its project.
func hashedName(name, path string) string {
	name = unsafeInName.ReplaceAllString(name, "_")
	sum := sha256.Sum256([]byte(path))
	return name[:min(len(name), 42)] + "-" + base64.URLEncoding.EncodeToString(sum[:6])
}

func poetryEnvironments(seen *observer, dir string, env root.Env) []string {
	manifest := readPyproject(seen, dir)
	if manifest.at("tool", "poetry").absent() && !seen.exists(filepath.Join(dir, "poetry.lock")) {
		return nil
	}
	project := cmp.Or(manifest.at("project", "name").text(), manifest.at("tool", "poetry", "name").text())
	name := hashedName(normalize(cmp.Or(project, "non-package-mode")), dir)
	var found []string
	for _, store := range poetryStores(seen, dir, env) {
		if active := readTOML(seen, filepath.Join(store, "envs.toml")).at(name, "minor").text(); active != "" {
			found = append(found, filepath.Join(store, name+"-py"+active))
		}
		found = append(found, newestFirst(seen.glob(store, name+"-py*"))...)
	}
	return found
}

func poetryStores(seen *observer, dir string, env root.Env) []string {
	home := env.Get("HOME")
	caches := []string{
		env.Get("POETRY_CACHE_DIR"),
		filepath.Join(cmp.Or(env.Get("XDG_CACHE_HOME"), home+"/.cache"), "pypoetry"), home + "/Library/Caches/pypoetry",
	}
	stores := []string{env.Get("POETRY_VIRTUALENVS_PATH")}
	configs := cmp.Or(env.Get("XDG_CONFIG_HOME"), home+"/.config")
	for _, file := range []string{
		filepath.Join(dir, "poetry.toml"),
		cmp.Or(env.Get("POETRY_CONFIG_DIR"), configs+"/pypoetry") + "/config.toml",
		home + "/Library/Application Support/pypoetry/config.toml",
	} {
		config := readTOML(seen, file)
		stores = append(stores, config.at("virtualenvs", "path").text())
		caches = append(caches, config.at("cache-dir").text())
	}
	for _, cache := range caches {
		if cache != "" {
			stores = append(stores, filepath.Join(cache, "virtualenvs"))
		}
	}
	return absoluteOnly(stores, home)
}

func pipenvEnvironments(seen *observer, dir string, env root.Env) []string {
	pipfile := filepath.Join(dir, "Pipfile")
	if !seen.exists(pipfile) {
		return nil
	}
	store := cmp.Or(env.Get("WORKON_HOME"), cmp.Or(env.Get("XDG_DATA_HOME"), "~/.local/share")+"/virtualenvs")
	return absoluteOnly([]string{filepath.Join(store, hashedName(filepath.Base(dir), pipfile))}, env.Get("HOME"))
}

func readCondaFile(seen *observer, dir string) value {
	var parsed any
	stem := filepath.Join(dir, "environment")
	content := cmp.Or(seen.read(stem+".yml"), seen.read(stem+".yaml"))
	_ = yaml.Unmarshal([]byte(content), &parsed)
	return value{parsed}
}

func condaEnvironments(seen *observer, dir string, env root.Env) []string {
	file, home := readCondaFile(seen, dir), env.Get("HOME")
	found := []string{file.at("prefix").text()}
	name := file.at("name").text()
	if name == "" || strings.Contains(name, "/") {
		return absoluteOnly(found, home)
	}
	known := strings.Split(env.Get("CONDA_PREFIX")+"\n"+seen.read(home+"/.conda/environments.txt"), "\n")
	found = append(found, slices.DeleteFunc(known, func(prefix string) bool { return filepath.Base(prefix) != name })...)
	for _, store := range filepath.SplitList(env.Get("CONDA_ENVS_PATH")) {
		found = append(found, filepath.Join(store, name))
	}
	for _, base := range []string{
		filepath.Dir(filepath.Dir(env.Get("CONDA_EXE"))), env.Get("MAMBA_ROOT_PREFIX"), "~/.conda", "~/miniconda3",
		"~/anaconda3", "~/miniforge3", "~/micromamba", "~/.local/share/mamba", "/opt/conda",
	} {
		found = append(found, filepath.Join(base, "envs", name))
	}
	return absoluteOnly(found, home)
}

// pyenvEnvironments finds only named virtualenvs and exact versions: uv writes the
// same file with a bare 3.12, which says nothing about where packages are.
func pyenvEnvironments(seen *observer, dir string, env root.Env) []string {
	name, _, _ := strings.Cut(strings.TrimSpace(seen.read(filepath.Join(dir, ".python-version"))), "\n")
	if name == "" || name[0] == '.' || strings.Contains(name, "/") || env.Get("VIRTUAL_ENV") != "" {
		return nil
	}
	prefix := filepath.Join(cmp.Or(env.Get("PYENV_ROOT"), "~/.pyenv"), "versions", name)
	return absoluteOnly([]string{prefix}, env.Get("HOME"))
}

// absoluteOnly expands ~ and drops whatever is still relative.
func absoluteOnly(paths []string, home string) []string {
	var kept []string
	for _, path := range paths {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			path = filepath.Join(home, rest)
		}
		if filepath.IsAbs(path) {
			kept = append(kept, path)
		}
	}
	return distinct(kept)
}

// newestFirst orders names that end in a version, so that 3.12 precedes 3.9.
func newestFirst(names []string) []string {
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(b, a)) })
	return names
}

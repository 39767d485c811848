package pyenv

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

// tyBasicRules are to ty what basicChecks are to Pyright.
var tyBasicRules = []string{
	"invalid-argument-type", "invalid-assignment", "invalid-return-type", "missing-argument",
	"too-many-positional-arguments", "unknown-argument", "unresolved-attribute", "unresolved-import",
	"unresolved-reference", "unsupported-operator",
}

var tyIgnore = lazy.MustCompile(`#[ \t]*ty:[ \t]*ignore(\[[^\]]*\]|\s|$)`)

// Ty is the environment as the checker ty sees it.
type Ty struct {
	// SettingsFile is the project's own, or "".
	SettingsFile string

	environment *Environment
	settings    value
	files       selection
	overrides   []tyOverride
}

// tyOverride gives some files rules of their own.
type tyOverride struct {
	files selection
	rules value
}

// selection is a pair of include and exclude lists. An exclude entry that starts with ! takes files back in.
type selection struct{ include, exclude, again []fileSpec }

func readSelection(dir string, table value) selection {
	var excluded, again []string
	for _, entry := range table.at("exclude").texts() {
		if rest, negated := strings.CutPrefix(entry, "!"); negated {
			again = append(again, rest)
		} else {
			excluded = append(excluded, entry)
		}
	}
	return selection{fileSpecs(dir, table.at("include").texts()), fileSpecs(dir, excluded), fileSpecs(dir, again)}
}

func (s selection) has(path string) bool {
	included := len(s.include) == 0 || covers(s.include, path)
	return included && (!covers(s.exclude, path) || covers(s.again, path))
}

// Ty reads ty's settings, which then count for Stale too.
func (e *Environment) Ty() *Ty {
	ty := &Ty{environment: e}
	for _, dir := range ancestors(e.request.Dir, "/") {
		switch own := filepath.Join(dir, "ty.toml"); {
		case e.seen.exists(own):
			ty.SettingsFile, ty.settings = own, readTOML(e.seen, own)
		case hasTable(e.seen, dir, "ty"):
			ty.SettingsFile, ty.settings = filepath.Join(dir, "pyproject.toml"), readPyproject(e.seen, dir).at("tool", "ty")
		default:
			continue
		}
		ty.files = readSelection(dir, ty.settings.at("src"))
		for _, override := range ty.settings.at("overrides").items() {
			ty.overrides = append(ty.overrides, tyOverride{readSelection(dir, override), override.at("rules")})
		}
		break
	}
	return ty
}

// Prefix is the folder of the Python environment, which ty reads without running it; or "".
func (t *Ty) Prefix() string { return t.environment.python.prefix }

// Settings are what ty must be told about the environment.
func (t *Ty) Settings() map[string]any {
	python, paths := t.environment.python, []string{}
	for _, dir := range t.environment.imports {
		if !slices.Contains(python.stdlib, dir) && !slices.Contains(python.sites, dir) && present(dir) {
			paths = append(paths, dir)
		}
	}
	settings := map[string]any{"extra-paths": paths}
	if python.prefix != "" {
		settings["python"] = python.prefix
	}
	return settings
}

// Identity differs between two readings when ty would have to start again.
func (t *Ty) Identity() string {
	// It rejects all its settings while one of their folders is missing.
	missing := slices.DeleteFunc(t.ImportRoots(), t.environment.seen.exists)
	return digestOf(t.environment.Identity(), t.SettingsFile, t.settings, missing)
}

// ImportRoots are the folders from which ty resolves absolute imports, but for installed packages.
func (t *Ty) ImportRoots() []string {
	e := t.environment
	dir := e.request.Dir
	if t.SettingsFile != "" {
		dir = filepath.Dir(t.SettingsFile)
	}
	own := t.settings.at("environment", "root").texts()
	if len(own) == 0 {
		own = []string{"."}
		name := readPyproject(e.seen, dir).at("project", "name").text()
		for _, usual := range []string{"src", "python", name} {
			path := filepath.Join(dir, usual)
			if e.seen.exists(path) && !e.seen.exists(filepath.Join(path, "__init__.py")) {
				own = append(own, usual)
			}
		}
	}
	var roots []string
	for _, written := range append(t.settings.at("environment", "extra-paths").texts(), own...) {
		roots = append(roots, resolve(dir, written))
	}
	return distinct(append(roots, e.linkedRoots()...))
}

// Unchecked says why ty would answer for a file as if it were clean, or returns "".
func (t *Ty) Unchecked(path string) string {
	if t.files.has(path) {
		return ""
	}
	return t.environment.show(t.SettingsFile) + " leaves it out under `src`; change `include` or `exclude` there"
}

// ChecksOff says which rules and comments keep ty from checking a file as a reader would assume.
func (t *Ty) ChecksOff(file File) []string {
	reasons := ignoredAtTop(file.Text, tyIgnore)
	if t.settings.at("analysis", "respect-type-ignore-comments").raw != false {
		reasons = append(reasons, ignoredAtTop(file.Text, typeIgnore)...)
	}
	tables := []value{t.settings.at("rules")}
	for _, override := range t.overrides {
		if override.files.has(file.Path) {
			tables = append(tables, override.rules)
		}
	}
	off := switchedOff{}
	for _, rules := range tables {
		for _, rule := range tyBasicRules {
			level := rules.at(rule)
			if level.absent() {
				level = rules.at("all")
			}
			if level.text() == "ignore" {
				off[rule] = cause{by: t.environment.show(t.SettingsFile)}
			} else if !level.absent() {
				delete(off, rule)
			}
		}
	}
	return append(reasons, off.describe()...)
}

package pyenv

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"codeintel/internal/text"
)

// settings are the project's Pyright settings, found and merged as Pyright's
// language server does it.
type settings struct {
	file   string  // "" if there are none
	layers []layer // those that the file extends, then the file
	broken []brokenFile

	include, exclude, ignore, strict, defaultExclude []fileSpec

	venvPath, venvName, stubPath, typeshedPath string
	extraPaths                                 []string
	environments                               []executionEnvironment
}

// layer is one file of settings.
type layer struct {
	path string
	value
}

// brokenFile is one of which Pyright takes nothing.
type brokenFile struct{ path, why string }

// executionEnvironment gives the files under its root import paths and rules of their own.
type executionEnvironment struct {
	layer
	root       string
	extraPaths []string
}

var defaultExcludes = []string{"**/node_modules", "**/__pycache__", "**/.*", "**/__editable__.*"}

func hasOwnSettings(seen *observer, dir string) bool {
	return seen.exists(filepath.Join(dir, "pyrightconfig.json")) || hasTable(seen, dir, "pyright")
}

// hasTable reports whether a folder's pyproject.toml configures a tool, or is broken and was meant to.
func hasTable(seen *observer, dir, tool string) bool {
	content := seen.read(filepath.Join(dir, "pyproject.toml"))
	if !strings.Contains(content, tool) {
		return false
	}
	manifest := readPyproject(seen, dir)
	if manifest.absent() {
		return containsAny(content, "tool."+tool+"]", "tool."+tool+".")
	}
	return !manifest.at("tool", tool).absent()
}

// findSettings looks in dir. Only from a pyproject.toml that has no [tool.pyright]
// does Pyright go on to the folders above, where it prefers any JSON file.
func findSettings(seen *observer, dir string) string {
	if path := filepath.Join(dir, "pyrightconfig.json"); seen.exists(path) {
		return path
	}
	if !seen.exists(filepath.Join(dir, "pyproject.toml")) {
		return ""
	}
	if hasOwnSettings(seen, dir) {
		return filepath.Join(dir, "pyproject.toml")
	}
	above := ancestors(dir, "/")[1:]
	for _, parent := range above {
		if path := filepath.Join(parent, "pyrightconfig.json"); seen.exists(path) {
			return path
		}
	}
	for _, parent := range above {
		if hasOwnSettings(seen, parent) {
			return filepath.Join(parent, "pyproject.toml")
		}
	}
	return ""
}

func readSettings(seen *observer, dir string) settings {
	s := settings{
		file:           findSettings(seen, dir),
		stubPath:       filepath.Join(dir, "typings"),
		defaultExclude: fileSpecs(dir, defaultExcludes),
	}
	s.load(seen)
	for _, layer := range s.layers {
		s.apply(seen, layer)
	}
	return s
}

// load follows `extends` from the project's file.
func (s *settings) load(seen *observer) {
	for path := s.file; path != ""; {
		config, err := parseSettings(seen, path)
		if err != nil {
			s.broken = append(s.broken, brokenFile{path, err.Error()})
			return
		}
		s.layers = slices.Insert(s.layers, 0, layer{path, config})
		base := config.at("extends").text()
		if base == "" {
			return
		}
		path = resolve(filepath.Dir(path), base)
		if slices.ContainsFunc(s.layers, func(l layer) bool { return l.path == path }) {
			return
		}
	}
}

// apply lays a file over those that it extends.
func (s *settings) apply(seen *observer, l layer) {
	dir := filepath.Dir(l.path)
	lists := map[string]*[]fileSpec{"include": &s.include, "exclude": &s.exclude, "ignore": &s.ignore, "strict": &s.strict}
	for key, specs := range lists {
		if !is[[]any](l.at(key)) {
			continue
		}
		entries := l.at(key).texts()
		if key != "ignore" {
			entries = slices.DeleteFunc(entries, filepath.IsAbs)
		}
		*specs = fileSpecs(dir, entries)
	}
	setFolder := func(key string, folder *string) {
		if written := l.at(key).text(); written != "" {
			*folder = resolve(dir, written)
		}
	}
	setFolder("venvPath", &s.venvPath)
	setFolder("typeshedPath", &s.typeshedPath)
	setFolder("typingsPath", &s.stubPath)
	setFolder("stubPath", &s.stubPath)
	if name := l.at("venv").text(); name != "" {
		s.venvName = name
	}
	if is[[]any](l.at("extraPaths")) {
		s.extraPaths = expandFolders(seen, dir, l.at("extraPaths").texts())
	}
	if !is[[]any](l.at("executionEnvironments")) {
		return
	}
	s.environments = nil
	for _, environment := range l.at("executionEnvironments").items() {
		s.environments = append(s.environments, executionEnvironment{
			layer:      layer{l.path, environment},
			root:       resolve(dir, environment.at("root").text()),
			extraPaths: expandFolders(seen, dir, environment.at("extraPaths").texts()),
		})
	}
}

// expandFolders resolves entries against dir. One with wildcards stands for the folders that match.
func expandFolders(seen *observer, dir string, entries []string) []string {
	var folders []string
	for _, entry := range entries {
		entry = strings.ReplaceAll(entry, `\`, "/")
		switch {
		case !strings.ContainsAny(entry, "*?"):
			folders = append(folders, resolve(dir, entry))
		case filepath.IsAbs(entry):
			folders = append(folders, seen.glob("/", entry)...)
		default:
			folders = append(folders, seen.glob(dir, entry)...)
		}
	}
	return folders
}

// parseSettings is as strict as Pyright. Its error reads as a predicate of the file.
func parseSettings(seen *observer, path string) (value, error) {
	if !seen.exists(path) {
		return value{}, errors.New("is missing")
	}
	content := seen.readRaw(path)
	if strings.HasPrefix(content, text.BOM) {
		return value{}, errors.New("begins with a byte order mark")
	}
	var parsed map[string]any
	if filepath.Ext(path) == ".toml" {
		if err := toml.Unmarshal([]byte(content), &parsed); err != nil {
			return value{}, fmt.Errorf("cannot be parsed (%w)", err)
		}
		return value{parsed}.at("tool", "pyright"), nil
	}
	standard, err := hujson.Standardize([]byte(content + "\n")) // a last comment needs its line end
	if err == nil {
		err = json.Unmarshal(standard, &parsed)
	}
	if err != nil {
		return value{}, fmt.Errorf("cannot be parsed (%w)", err)
	}
	return value{parsed}, nil
}

// venv is the environment that the settings name, or "".
func (s settings) venv() string {
	if s.venvPath == "" || s.venvName == "" {
		return ""
	}
	return resolve(s.venvPath, s.venvName)
}

// importRoots are the folders that the settings add to where some file's imports are looked for.
func (s settings) importRoots() []string {
	roots := slices.Clone(s.extraPaths)
	if s.file != "" {
		roots = append(roots, filepath.Dir(s.file))
	}
	for _, environment := range s.environments {
		roots = append(append(roots, environment.root), environment.extraPaths...)
	}
	return append(roots, s.stubPath)
}

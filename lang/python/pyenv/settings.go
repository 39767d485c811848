package pyenv

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"codeintel/internal/text"
)

// settings are the project's Pyright settings, found and merged as Pyright's
// language server does it.
type settings struct {
	file     string   // "" if there are none
	contents []string // of the file and those that it extends
	fault    string   // the first of them that cannot be parsed
	dir      string   // the project's folder

	include, exclude, ignore []fileSpec
	venvPath, venvName       string
	stubPath, mode           string
}

// fileSpec is an entry of include, exclude or ignore. It covers all below a match.
type fileSpec struct {
	written string
	pattern *regexp.Regexp
}

var defaultExcludes = []string{"**/node_modules", "**/__pycache__", "**/.*", "**/__editable__.*"}

func newFileSpec(dir, written string) fileSpec {
	var pattern strings.Builder
	for part := range strings.SplitSeq(strings.TrimPrefix(resolve(dir, strings.ReplaceAll(written, `\`, "/")), "/"), "/") {
		if part == "**" {
			pattern.WriteString(`(/[^/]+)*`)
		} else {
			pattern.WriteString("/" + strings.NewReplacer(`\*`, `[^/]*`, `\?`, `[^/]`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(part, "\uFFFD"))))
		}
	}
	return fileSpec{written, regexp.MustCompile("^" + pattern.String() + "($|/)")}
}

func matching(specs []fileSpec, path string) (string, bool) {
	for _, spec := range specs {
		if spec.pattern.MatchString(path) {
			return spec.written, true
		}
	}
	return "", false
}

func hasOwnSettings(seen *observer, dir string) bool {
	return seen.exists(filepath.Join(dir, "pyrightconfig.json")) || !readPyproject(seen, dir).at("tool", "pyright").absent()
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
	s := settings{file: findSettings(seen, dir), dir: dir, stubPath: filepath.Join(dir, "typings")}
	if s.file != "" {
		s.merge(seen, s.file, nil)
	} else if path := filepath.Join(dir, "pyproject.toml"); strings.Contains(seen.read(path), "[tool.pyright") && readTOML(seen, path).absent() {
		s.fault = path
	}
	return s
}

// merge applies a file on top of the one that it extends.
func (s *settings) merge(seen *observer, path string, extending []string) {
	config, ok := parseSettings(seen, path)
	if !ok {
		s.fault = path
		return
	}
	dir := filepath.Dir(path)
	if base := config.at("extends").text(); base != "" && !slices.Contains(extending, path) {
		s.merge(seen, resolve(dir, base), append(extending, path))
	}
	s.contents = append(s.contents, fmt.Sprint(path, config.raw))
	for key, specs := range map[string]*[]fileSpec{"include": &s.include, "exclude": &s.exclude, "ignore": &s.ignore} {
		if _, isList := config.at(key).raw.([]any); !isList {
			continue
		}
		*specs = nil
		for _, written := range config.at(key).texts() {
			if key == "ignore" || !filepath.IsAbs(written) {
				*specs = append(*specs, newFileSpec(dir, written))
			}
		}
	}
	for key, setting := range map[string]*string{"venvPath": &s.venvPath, "stubPath": &s.stubPath} {
		if written := config.at(key).text(); written != "" {
			*setting = resolve(dir, written)
		}
	}
	for key, setting := range map[string]*string{"venv": &s.venvName, "typeCheckingMode": &s.mode} {
		if written := config.at(key).text(); written != "" {
			*setting = written
		}
	}
}

func parseSettings(seen *observer, path string) (value, bool) {
	content := []byte(seen.read(path))
	var parsed map[string]any
	if filepath.Ext(path) == ".toml" {
		err := toml.Unmarshal(content, &parsed)
		return value{parsed}.at("tool", "pyright"), err == nil && seen.exists(path)
	}
	// Pyright does not accept a byte order mark here, so neither may we.
	raw, _ := text.ReadBytes(path, maxManifestBytes)
	content, err := hujson.Standardize(raw)
	if err == nil {
		err = json.Unmarshal(content, &parsed)
	}
	return value{parsed}, err == nil
}

// venv is the environment that the settings name, or "".
func (s settings) venv() string {
	if s.venvPath == "" || s.venvName == "" {
		return ""
	}
	return resolve(s.venvPath, s.venvName)
}

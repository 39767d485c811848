package typescript

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"codeintel/index/graph"
)

// packageSettings is what the graph reads in package.json.
type packageSettings struct {
	name string
	// subpaths are its exports, its imports, and its main files under ".".
	subpaths pathMappings
	commands map[string]any
	// dependencies maps the name of each to its version or place.
	dependencies map[string]string
}

// compilerSettings is what the graph reads in tsconfig.json.
type compilerSettings struct {
	extends        []string
	baseURL        string
	paths          pathMappings
	moduleSuffixes []string
}

func packageSettingsOf(manifest *graph.File) packageSettings {
	return manifest.Settings.(packageSettings)
}

func compilerSettingsOf(manifest *graph.File) compilerSettings {
	return manifest.Settings.(compilerSettings)
}

func (family) ReadManifest(grammar string, text []byte) (any, error) {
	if grammar == "package.json" {
		return readPackageSettings(text)
	}
	return readCompilerSettings(text)
}

func readPackageSettings(text []byte) (packageSettings, error) {
	var manifest map[string]any
	err := json.Unmarshal(text, &manifest)
	settings := packageSettings{dependencies: map[string]string{}}
	settings.name, _ = manifest["name"].(string)
	for _, key := range []string{"exports", "imports"} {
		settings.subpaths.addAll(".", manifest[key])
	}
	for _, key := range []string{"source", "types", "typings", "module", "main"} {
		if target, isString := manifest[key].(string); isString {
			settings.subpaths.addAll(".", target)
		}
	}
	settings.commands, _ = manifest["bin"].(map[string]any)
	if settings.commands == nil {
		settings.commands = map[string]any{settings.name: manifest["bin"]}
	}
	for _, key := range []string{"dependencies", "devDependencies"} {
		packages, _ := manifest[key].(map[string]any)
		for name, version := range packages {
			settings.dependencies[name], _ = version.(string)
		}
	}
	return settings, err
}

func readCompilerSettings(text []byte) (compilerSettings, error) {
	plain, err := hujson.Standardize(append(slices.Clone(text), '\n'))
	if err != nil {
		return compilerSettings{}, err
	}
	var config struct {
		Extends         any
		CompilerOptions struct {
			BaseURL        string
			Paths          map[string]any
			ModuleSuffixes []string
		}
	}
	err = json.Unmarshal(plain, &config)
	options := config.CompilerOptions
	settings := compilerSettings{baseURL: options.BaseURL, moduleSuffixes: options.ModuleSuffixes}
	var parents pathMappings
	parents.addAll("", config.Extends)
	settings.extends = parents.targets("")
	for _, pattern := range slices.Sorted(maps.Keys(options.Paths)) {
		settings.paths.addAll(pattern, options.Paths[pattern])
	}
	return settings, err
}

// A pathMapping sends the names that fit a pattern, with at most one "*", to a target.
type pathMapping struct{ pattern, target string }

type pathMappings []pathMapping

// addAll maps each string in a JSON value from the nearest key around it that is a subpath and not a condition.
func (m *pathMappings) addAll(pattern string, value any) {
	switch v := value.(type) {
	case string:
		if v != "" {
			*m = append(*m, pathMapping{pattern, v})
		}
	case []any:
		for _, item := range v {
			m.addAll(pattern, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if strings.HasPrefix(key, ".") || strings.HasPrefix(key, "#") {
				m.addAll(key, v[key])
			} else {
				m.addAll(pattern, v[key])
			}
		}
	}
}

// targets lists what the mappings make of a name, most specific first.
func (m pathMappings) targets(name string) (targets []string) {
	var fitting pathMappings
	for _, mapping := range m {
		if target, fits := mapping.apply(name); fits {
			fitting = append(fitting, pathMapping{mapping.pattern, target})
		}
	}
	specificity := func(mapping pathMapping) int { return strings.Index(mapping.pattern+"-*", "*") }
	slices.SortStableFunc(fitting, func(a, b pathMapping) int { return specificity(b) - specificity(a) })
	for _, mapping := range fitting {
		targets = append(targets, mapping.target)
	}
	return targets
}

func (m pathMapping) apply(name string) (target string, fits bool) {
	before, after, wild := strings.Cut(m.pattern, "*")
	if !wild {
		return m.target, m.pattern == name
	}
	middle, starts := strings.CutPrefix(name, before)
	middle, ends := strings.CutSuffix(middle, after)
	if !starts || !ends {
		return "", false
	}
	return strings.Replace(m.target, "*", middle, 1), true
}

package syntax

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"codeintel/internal/facts"
	"codeintel/internal/text"
)

// A manifestReader reports a manifest's settings to add, in a fixed order.
type manifestReader func(content []byte, add func(key, name, value string)) error

var manifests = map[string]manifestReader{
	"go.mod":         readGoMod,
	"go.work":        readGoMod,
	"package.json":   readPackageJSON,
	"tsconfig.json":  readTSConfig,
	"pyproject.toml": readPyProject,
	"Cargo.toml":     readCargo,
}

func manifestFacts(language string, read manifestReader, content []byte) *facts.File {
	file := &facts.File{Language: language}
	err := read(bytes.TrimPrefix(content, []byte(text.BOM)), func(key, name, value string) {
		if value != "" {
			file.Settings = append(file.Settings, facts.Setting{Key: key, Name: name, Value: value})
		}
	})
	file.Broken = err != nil
	return file
}

func readGoMod(content []byte, add func(key, name, value string)) error {
	for line := range strings.Lines(string(content)) {
		if words := strings.Fields(line); len(words) >= 2 && words[0] == "module" {
			add(facts.PackageName, "", strings.Trim(words[1], `"`))
		} else if len(words) >= 3 && slices.Contains(words, "=>") {
			if words[0] == "replace" {
				words = words[1:]
			}
			if arrow := slices.Index(words, "=>"); arrow+1 < len(words) && strings.HasPrefix(words[arrow+1], ".") {
				add(facts.PathAlias, words[0], words[arrow+1])
			}
		}
	}
	return nil
}

func readPackageJSON(content []byte, add func(key, name, value string)) error {
	var manifest map[string]any
	if err := json.Unmarshal(content, &manifest); err != nil {
		return err
	}
	name, _ := manifest["name"].(string)
	add(facts.PackageName, "", name)
	for _, key := range []string{"exports", "imports"} {
		eachString(manifest[key], ".", func(subpath, target string) { add(facts.Subpath, subpath, target) })
	}
	for _, key := range []string{"source", "types", "module", "main"} {
		target, _ := manifest[key].(string)
		add(facts.Subpath, ".", target)
	}
	commands, ok := manifest["bin"].(map[string]any)
	if !ok {
		commands = map[string]any{name: manifest["bin"]}
	}
	addCommands(commands, add)
	for _, runner := range [][2]string{{"vitest", "npx vitest run"}, {"jest", "npx jest"}, {"mocha", "npx mocha"}, {"ava", "npx ava"}} {
		for _, key := range []string{"devDependencies", "dependencies"} {
			if packages, _ := manifest[key].(map[string]any); packages[runner[0]] != nil {
				add(facts.Runner, "", runner[1])
			}
		}
	}
	return nil
}

// eachString visits the strings in a JSON value, each with the nearest key
// around it that is a subpath and not a condition.
func eachString(value any, subpath string, visit func(subpath, target string)) {
	switch v := value.(type) {
	case string:
		visit(subpath, v)
	case []any:
		for _, item := range v {
			eachString(item, subpath, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if strings.HasPrefix(key, ".") || strings.HasPrefix(key, "#") {
				eachString(v[key], key, visit)
			} else {
				eachString(v[key], subpath, visit)
			}
		}
	}
}

func addCommands(commands map[string]any, add func(key, name, value string)) {
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		target, _ := commands[name].(string)
		add(facts.Command, name, target)
	}
}

func readTSConfig(content []byte, add func(key, name, value string)) error {
	plain, err := hujson.Standardize(append(slices.Clone(content), '\n'))
	if err != nil {
		return err
	}
	var config struct {
		Extends         any
		CompilerOptions struct {
			BaseURL string
			Paths   map[string]any
		}
	}
	err = json.Unmarshal(plain, &config)
	eachString(config.Extends, "", func(_, parent string) { add(facts.Extends, "", parent) })
	add(facts.BaseURL, "", config.CompilerOptions.BaseURL)
	for _, pattern := range slices.Sorted(maps.Keys(config.CompilerOptions.Paths)) {
		eachString(config.CompilerOptions.Paths[pattern], "", func(_, target string) { add(facts.PathAlias, pattern, target) })
	}
	return err
}

func readPyProject(content []byte, add func(key, name, value string)) error {
	type project struct {
		Name    string
		Scripts map[string]any
	}
	var manifest struct {
		Project project
		Tool    struct{ Poetry project }
	}
	err := toml.Unmarshal(content, &manifest)
	for _, p := range []project{manifest.Project, manifest.Tool.Poetry} {
		add(facts.PackageName, "", p.Name)
		addCommands(p.Scripts, add)
	}
	return err
}

func readCargo(content []byte, add func(key, name, value string)) error {
	var manifest struct{ Package struct{ Name string } }
	err := toml.Unmarshal(content, &manifest)
	add(facts.PackageName, "", manifest.Package.Name)
	return err
}

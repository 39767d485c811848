package project

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"

	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// toolFolders are where tools of no one language keep their state, with no manifest that says so.
var toolFolders = []string{
	".cache", ".turbo", ".pytest_cache", ".ruff_cache", "DerivedData", ".serena", ".codegraph", ".zvec-grep",
	".a0proj",
}

// output is a place to which a build writes, going by one file.
type output struct {
	evidence string // that file
	pattern  string // from its folder
}

// evidenceByExtension files the catalogue's rules under the extensions of the names that they look for.
var evidenceByExtension = sync.OnceValue(func() map[string][]catalog.BuildOutput {
	rules := map[string][]catalog.BuildOutput{}
	for _, language := range catalog.Languages() {
		for _, rule := range language.BuildOutput {
			for _, pattern := range rule.Files {
				rule.Files = []string{pattern}
				rules[filepath.Ext(pattern)] = append(rules[filepath.Ext(pattern)], rule)
			}
		}
	}
	return rules
})

func matches(pattern, name string) bool {
	matched, _ := filepath.Match(pattern, name)
	return matched
}

// isEvidence reports whether a file of this name has a say in which folders are build output.
func isEvidence(name string) bool {
	return slices.ContainsFunc(evidenceByExtension()[filepath.Ext(name)], func(rule catalog.BuildOutput) bool {
		return matches(rule.Files[0], name) || rule.Unless == name
	})
}

// writtenBy says what shows a folder to be written by a build or a tool, if anything does.
func writtenBy(dir string, outputs []output) Reason {
	var reason Reason
	if slices.Contains(toolFolders, filepath.Base(dir)) {
		reason = ToolState
	}
	for _, o := range outputs {
		if matches(o.pattern, root.Root(parentOf(o.evidence)).Rel(dir)) {
			reason = BuildOutput + Reason(", going by "+filepath.Base(o.evidence)+", and git tracks nothing in it")
		}
	}
	if reason == "" || root.Tracked(dir) {
		return ""
	}
	return reason
}

// outputsNamedIn lists what the files of a folder say or imply.
func outputsNamedIn(dir string, names []string) []output {
	var outputs []output
	for _, name := range names {
		for _, rule := range evidenceByExtension()[filepath.Ext(name)] {
			if !matches(rule.Files[0], name) || slices.Contains(names, rule.Unless) {
				continue
			}
			file := filepath.Join(dir, name)
			for _, pattern := range outputPatterns(rule, file) {
				outputs = append(outputs, output{evidence: file, pattern: pattern})
			}
		}
	}
	slices.SortStableFunc(outputs, func(a, b output) int { return strings.Compare(a.evidence, b.evidence) })
	return outputs
}

var patternEscapes = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`)

func outputPatterns(rule catalog.BuildOutput, file string) []string {
	if rule.Holds == "" && rule.Settings == nil {
		return rule.Folders
	}
	content, _ := text.ReadBytes(file, text.MaxFileBytes) // what cannot be read is no evidence
	if rule.Holds != "" && !rule.Holds.MatchString(string(content)) {
		return nil
	}
	if rule.Settings == nil {
		return rule.Folders
	}
	var patterns []string
	for _, value := range settingsOf(content, rule.Settings) {
		named := filepath.Clean(strings.ReplaceAll(strings.TrimPrefix(value, "${configDir}/"), `\`, "/"))
		first, _, _ := strings.Cut(named, "/")
		switch {
		case slices.Contains(rule.Folders, first):
			patterns = append(patterns, first)
		case rule.Folders == nil && named != "." && filepath.IsLocal(named):
			patterns = append(patterns, patternEscapes.Replace(named))
		}
	}
	return patterns
}

// settingsOf lists every string at or below some dotted keys of a JSON text, which may have comments.
func settingsOf(content []byte, keys []string) []string {
	plain, err := hujson.Standardize([]byte(strings.TrimPrefix(string(content), text.BOM) + "\n"))
	var document any
	if err != nil || json.Unmarshal(plain, &document) != nil {
		return nil
	}
	var values []string
	for _, key := range keys {
		value := document
		for part := range strings.SplitSeq(key, ".") {
			object, _ := value.(map[string]any)
			value = object[part]
		}
		values = appendStrings(values, value)
	}
	return values
}

func appendStrings(values []string, value any) []string {
	switch value := value.(type) {
	case string:
		values = append(values, value)
	case []any:
		for _, inner := range value {
			values = appendStrings(values, inner)
		}
	case map[string]any:
		for _, inner := range value {
			values = appendStrings(values, inner)
		}
	}
	return values
}

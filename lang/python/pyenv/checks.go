package pyenv

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

var (
	// typeRules find what an edit breaks in other files. Switching off any other rule is a matter of
	// taste, and a note on that would be on every verdict of most projects.
	typeRules = []string{
		"reportArgumentType", "reportAssignmentType", "reportAttributeAccessIssue", "reportCallIssue",
		"reportGeneralTypeIssues", "reportIndexIssue", "reportOperatorIssue", "reportReturnType",
	}
	// basicChecks add those that even the mode "off" leaves on.
	basicChecks = slices.Concat(typeRules,
		[]string{"reportMissingImports", "reportUndefinedVariable", "analyzeUnannotatedFunctions"})

	typeIgnore = lazy.MustCompile(`#[ \t]*type:[ \t]*ignore(\[[^\]]*\]|\s|$)`)
)

const (
	shownRules    = 4
	shownSettings = 3
	byComment     = "a `# pyright:` comment"
)

// switchedOff maps each basic check that is off to what switched it off.
type switchedOff map[string]cause

type cause struct {
	by   string // a file of settings, or byComment
	mode bool   // through typeCheckingMode
}

// ChecksOff says in which ways Pyright does not check a file as a reader would assume.
// It parses the file only if a comment there may decide that.
func (e *Environment) ChecksOff(file File) []string {
	reasons := slices.Clone(e.rejected)
	off, honoursIgnores := switchedOff{}, true
	for _, layer := range e.settings.layersFor(file.Path) {
		off.apply(layer.value, e.show(layer.path))
		if enabled, set := layer.at("enableTypeIgnoreComments").raw.(bool); set {
			honoursIgnores = enabled
		}
	}
	if honoursIgnores {
		reasons = append(reasons, ignoredAtTop(file.Text, typeIgnore)...)
	}
	if covers(e.settings.strict, file.Path) {
		clear(off)
	}
	content := file.Text.String()
	if strings.Contains(content, "pyright:") && (len(off) > 0 || containsAny(content, basicChecks...)) {
		for _, directive := range e.snapshot(file).module(file.Path).directives {
			off.apply(directiveSettings(directive), byComment)
		}
	}
	return append(reasons, off.describe()...)
}

// layersFor are the settings that hold for a file, weakest first.
func (s settings) layersFor(path string) []layer {
	for _, environment := range s.environments {
		if root.Under(environment.root, path) {
			own := value{maps.Clone(environment.table())}
			delete(own.table(), "typeCheckingMode") // Pyright rejects it there
			return append(slices.Clone(s.layers), layer{environment.path, own})
		}
	}
	return s.layers
}

// directiveSettings reads "basic, reportCallIssue=false" as the settings that it stands for.
func directiveSettings(directive string) value {
	table := map[string]any{}
	for item := range strings.SplitSeq(directive, ",") {
		name, setting, _ := strings.Cut(item, "=")
		name, setting = strings.TrimSpace(name), strings.TrimSpace(setting)
		switch {
		case name == "basic" || name == "standard" || name == "strict":
			table["typeCheckingMode"] = name
		case setting == "true" || setting == "false":
			table[name] = setting == "true"
		default:
			table[name] = setting
		}
	}
	return value{table}
}

func (off switchedOff) apply(config value, by string) {
	mode := config.at("typeCheckingMode")
	if aMode.fits(mode) {
		clear(off) // a mode sets every rule anew
	}
	if mode.text() == "off" {
		for _, rule := range typeRules {
			off[rule] = cause{by: by, mode: true}
		}
	}
	for _, rule := range basicChecks {
		switch level := config.at(rule); {
		case level.raw == false || level.text() == "none":
			off[rule] = cause{by: by}
		case aLevel.fits(level):
			delete(off, rule)
		}
	}
}

func (off switchedOff) describe() []string {
	rulesOf := map[cause][]string{}
	for _, rule := range slices.Sorted(maps.Keys(off)) {
		rulesOf[off[rule]] = append(rulesOf[off[rule]], rule)
	}
	var reasons []string
	for cause, rules := range rulesOf {
		if cause.mode {
			reasons = append(reasons, cause.by+" sets typeCheckingMode to off, so types were not checked")
		} else {
			reasons = append(reasons, cause.by+" switches off "+model.Some(rules, shownRules)+", so such errors do not show")
		}
	}
	return slices.Sorted(slices.Values(reasons))
}

// ignoredAtTop reports a comment that, standing before all code, holds for the whole file.
func ignoredAtTop(content *text.Text, ignore *lazy.Regexp) []string {
	for line := range strings.Lines(strings.TrimPrefix(content.String(), text.BOM)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			break
		}
		if comment := strings.TrimSpace(ignore.FindString(line)); comment != "" {
			return []string{"`" + comment + "` at the top hides the findings of the whole file; remove it to see them"}
		}
	}
	return nil
}

// rejectedSettings says what Pyright does not take of the project's settings.
func (e *Environment) rejectedSettings() []string {
	var reasons []string
	for _, file := range e.settings.broken {
		reasons = append(reasons, e.show(file.path)+" "+file.why+", so Pyright ignores its settings; correct it")
	}
	for _, layer := range e.settings.layers {
		rejected := rejectedIn(layer.value)
		// An editor's setting that is often put here. Nothing is lost if that Python is used anyway.
		if resolve(filepath.Dir(layer.path), layer.at("pythonPath").text()) == e.Interpreter {
			rejected = slices.DeleteFunc(rejected, func(why string) bool { return why == unknownSetting("pythonPath") })
		}
		if layer.path == e.settings.file {
			rejected = append(rejected, e.absentFolders()...)
		}
		if len(rejected) > 0 {
			list := model.Some(rejected, shownSettings)
			reasons = append(reasons, "Pyright ignores part of "+e.show(layer.path)+" ("+list+"); correct it")
		}
	}
	return reasons
}

func (e *Environment) absentFolders() []string {
	var absent []string
	if venv := e.settings.venv(); venv != "" && !e.seen.exists(venv) {
		absent = append(absent, "the venv "+e.show(venv)+" is missing")
	}
	if typeshed := e.settings.typeshedPath; typeshed != "" && !e.seen.exists(typeshed) {
		absent = append(absent, "the typeshedPath "+e.show(typeshed)+" is missing")
	}
	return absent
}

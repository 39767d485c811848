package cpp

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// basicErrors are those of clang's codes that show what an edit breaks in other files.
var basicErrors = lazy.MustCompile(`^(err_)?(typecheck_|undeclared_|no_member|ovl_|unknown_typename|init_conversion` +
	`|pp_file_not_found)|^(-W)?implicit-function-decl`)

// fragment is one document of a clangd configuration file.
type fragment struct {
	If struct {
		PathMatch   stringList `yaml:"PathMatch"`
		PathExclude stringList `yaml:"PathExclude"`
	} `yaml:"If"`
	Diagnostics struct {
		Suppress stringList `yaml:"Suppress"`
	} `yaml:"Diagnostics"`
}

// stringList may be written as its only item.
type stringList []string

func (l *stringList) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = stringList{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// matches reports whether one of the list's patterns matches a whole path.
func (l stringList) matches(path string) bool {
	return slices.ContainsFunc(l, func(pattern string) bool {
		matched, _ := regexp.MatchString("^("+pattern+")$", path)
		return matched
	})
}

// checksOff reads the configuration that clangd applies to a file: each .clangd above it, and the user's own.
func checksOff(r root.Root, env root.Env, path string) []string {
	var reasons []string
	for dir := path; dir != "/"; {
		dir = filepath.Dir(dir)
		relative, _ := filepath.Rel(dir, path)
		reasons = append(reasons, hiddenBy(r, filepath.Join(dir, ".clangd"), relative)...)
	}
	home := env.Get("HOME")
	for _, dir := range []string{cmp.Or(env.Get("XDG_CONFIG_HOME"), home+"/.config"), home + "/Library/Preferences"} {
		reasons = append(reasons, hiddenBy(r, filepath.Join(dir, "clangd", "config.yaml"), path)...)
	}
	return reasons
}

// hiddenBy says what one configuration file hides of a source file, named as its conditions would.
func hiddenBy(r root.Root, config, path string) []string {
	content, err := text.ReadBytes(config, text.MaxFileBytes)
	if err != nil {
		return nil
	}
	var hidden []string
	for documents := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var f fragment
		err := documents.Decode(&f)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return []string{r.Rel(config) + " cannot be parsed, so clangd may ignore its settings; correct it"}
		}
		if (f.If.PathMatch == nil || f.If.PathMatch.matches(path)) && !f.If.PathExclude.matches(path) {
			hidden = append(hidden, f.Diagnostics.Suppress...)
		}
	}
	if slices.Contains(hidden, "*") {
		return []string{r.Rel(config) + " suppresses every diagnostic, so nothing was checked"}
	}
	hidden = slices.DeleteFunc(hidden, func(code string) bool { return !basicErrors.MatchString(code) })
	if len(hidden) == 0 {
		return nil
	}
	return []string{r.Rel(config) + " suppresses " + model.Some(hidden, 4) + ", so such errors do not show"}
}

package lsp

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// goWatchers lists the modules on disk that a build uses. gopls registers only
// those of its workspace, and no module that replaces a requirement.
func goWatchers(launch *Launch) []watcher {
	var watchers []watcher
	var modules []string
	if dir, found := root.Nearest(launch.Dir, "/", "go.mod"); found {
		modules = append(modules, dir)
	}
	if dir, found := root.Nearest(launch.Dir, "/", "go.work"); found || launch.Env.Get("GOWORK") != "" {
		file := cmp.Or(launch.Env.Get("GOWORK"), filepath.Join(dir, "go.work"))
		content, _ := text.ReadBytes(file, text.MaxFileBytes)
		if work, err := modfile.ParseWork(file, content, nil); err == nil && filepath.IsAbs(file) {
			watchers = append(replacements(filepath.Dir(file), work.Replace), fileWatcher(file))
			for _, use := range work.Use {
				modules = append(modules, resolve(filepath.Dir(file), use.Path))
			}
		}
	}
	for _, dir := range modules {
		watchers = append(watchers, treeWatcher(dir))
		content, _ := text.ReadBytes(filepath.Join(dir, "go.mod"), text.MaxFileBytes)
		if module, err := modfile.Parse("go.mod", content, nil); err == nil { // the server reports a broken one
			watchers = append(watchers, replacements(dir, module.Replace)...)
		}
	}
	return watchers
}

func replacements(dir string, replaced []*modfile.Replace) []watcher {
	var watchers []watcher
	for _, replace := range replaced {
		if modfile.IsDirectoryPath(replace.New.Path) {
			watchers = append(watchers, treeWatcher(resolve(dir, replace.New.Path)))
		}
	}
	return watchers
}

var (
	embedDirective = lazy.MustCompile(`(?m)^[ \t]*//go:embed[ \t]+(.*)`)
	embedPattern   = lazy.MustCompile("\"[^\"]+\"|`[^`]+`|\\S+")
	cgoImport      = lazy.MustCompile(`(?m)(^|\bimport[ \t]*\(?|;|\*/)[ \t]*"C"`)
	cgoSource      = lazy.MustCompile(`\.(h|hh|hpp|c|cc|cpp)$`)
)

// goInputs is what a Go file has the build read beside Go files.
type goInputs struct {
	embeds []string
	cgo    bool
}

// outdatesGoPackages reports whether a change alters what `go list` said of a
// package: a file that it embeds came or went, or one that cgo reads changed.
// gopls asks again for neither, whatever event it is sent.
func (in *instance) outdatesGoPackages(changes []model.Change) bool {
	for _, change := range changes {
		delete(in.docs.goInputs, change.Path)
	}
	folders := map[string]goInputs{}
	inputsOf := func(dir string) goInputs {
		if _, known := folders[dir]; !known {
			folders[dir] = in.goInputsOfFolder(dir)
		}
		return folders[dir]
	}
	for _, change := range changes {
		if cgoSource.MatchString(change.Path) && inputsOf(filepath.Dir(change.Path)).cgo {
			return true
		}
		if change.Kind == model.Changed || strings.HasSuffix(change.Path, ".go") {
			continue
		}
		// A pattern reaches down from its package's folder, but not into another module.
		for dir := filepath.Dir(change.Path); dir != "/"; dir = filepath.Dir(dir) {
			below := change.Path[len(dir)+1:]
			if slices.ContainsFunc(inputsOf(dir).embeds, func(pattern string) bool { return embeds(pattern, below) }) {
				return true
			}
			if holds(dir, "go.mod") {
				break
			}
		}
	}
	return false
}

// embeds reports whether a pattern names a file, or a folder above it.
func embeds(pattern, file string) bool {
	for ; file != "."; file = path.Dir(file) {
		if matched, _ := path.Match(pattern, file); matched {
			return true
		}
	}
	return false
}

func (in *instance) goInputsOfFolder(dir string) goInputs {
	var all goInputs
	entries, _ := os.ReadDir(dir) // a folder that is gone embeds nothing
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		file := filepath.Join(dir, entry.Name())
		inputs, known := in.docs.goInputs[file]
		if !known {
			inputs = readGoInputs(file)
			in.docs.goInputs[file] = inputs
		}
		all.embeds = append(all.embeds, inputs.embeds...)
		all.cgo = all.cgo || inputs.cgo
	}
	return all
}

func readGoInputs(file string) goInputs {
	content, _ := text.ReadBytes(file, text.MaxFileBytes)
	source := string(content)
	inputs := goInputs{cgo: strings.Contains(source, `"C"`) && cgoImport.MatchString(source)}
	if !strings.Contains(source, "//go:embed") {
		return inputs
	}
	for _, directive := range embedDirective.FindAllStringSubmatch(source, -1) {
		for _, pattern := range embedPattern.FindAllString(directive[1], -1) {
			inputs.embeds = append(inputs.embeds, strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"))
		}
	}
	return inputs
}

package golang

import (
	"cmp"
	"context"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lang"
)

var buildTags = regexp.MustCompile(`-tags=(\S+)`)

// Environment knows which files one build leaves out: gopls searches a single one.
func (Language) Environment(_ context.Context, p lang.Project) (*lang.Environment, error) {
	dir := p.Dir
	platform, env := build.Default, p.Env
	platform.GOOS, platform.GOARCH = cmp.Or(env.Get("GOOS"), platform.GOOS), cmp.Or(env.Get("GOARCH"), platform.GOARCH)
	platform.CgoEnabled = env.Get("CGO_ENABLED") != "0"
	if tags := buildTags.FindStringSubmatch(env.Get("GOFLAGS")); tags != nil {
		platform.BuildTags = strings.Split(tags[1], ",")
	}
	modules := cmp.Or(env.Get("GOMODCACHE"), filepath.Join(cmp.Or(env.Get("GOPATH"), filepath.Join(env.Get("HOME"), "go")), "pkg", "mod"))
	absent := absentModules(dir, modules)
	return &lang.Environment{
		ID: dir + "\x00" + env.Get("GOFLAGS") + platform.GOOS + platform.GOARCH, Watch: slices.Sorted(maps.Values(absent)),
		Review: func(found lang.Findings) lang.Review {
			kept, notes := foldAbsent(found.Diagnostics, absent)
			return lang.Review{Kept: kept, Notes: notes}
		},
		OnlyWhenNamed: func(path string) string { return skippedByGo(dir, path) },
		Unsearched: func(path string) string {
			if reason := skippedByGo(dir, path); reason != "" {
				return reason
			}
			if built, err := platform.MatchFile(filepath.Split(path)); err != nil || built {
				return ""
			}
			return "its build conditions leave it out on " + platform.GOOS + "/" + platform.GOARCH
		},
	}, nil
}

var skippedFolder = regexp.MustCompile(`/(testdata|vendor|[_.][^/]*)/`)

func skippedByGo(dir, path string) string {
	if folder := skippedFolder.FindStringSubmatch(strings.TrimPrefix(path, dir)); folder != nil {
		return "the go command skips the folder " + folder[1]
	}
	return ""
}

var (
	requirement = regexp.MustCompile(`(?m)^\s*(?:require\s+)?(\S+\.\S+) (v\S+)`)
	capital     = regexp.MustCompile(`[A-Z]`)
)

// absentModules maps each required module that is not downloaded to where it would
// be, since `go mod download` changes no file of the project.
func absentModules(dir, cache string) map[string]string {
	content, _ := text.ReadBytes(filepath.Join(dir, "go.mod"), text.MaxFileBytes)
	absent := map[string]string{}
	for _, module := range requirement.FindAllStringSubmatch(string(content), -1) {
		path := filepath.Join(cache, capital.ReplaceAllStringFunc(module[1]+"@"+module[2], func(c string) string { return "!" + strings.ToLower(c) }))
		if _, err := os.Stat(path); err != nil && !strings.Contains(string(content), module[1]+" =>") {
			absent[module[1]] = path
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "vendor", "modules.txt")); err == nil {
		clear(absent)
	}
	return absent
}

// foldAbsent says once that modules are missing. gopls words a mistyped import alike.
func foldAbsent(found []model.Diagnostic, absent map[string]string) ([]model.Diagnostic, []string) {
	kept := slices.DeleteFunc(slices.Clone(found), func(d model.Diagnostic) bool {
		imported, failed := strings.CutPrefix(d.Message, "could not import ")
		for imported, _, _ = strings.Cut(imported, " "); failed && imported != "." && imported != "/"; imported = filepath.Dir(imported) {
			if absent[imported] != "" {
				return true
			}
		}
		return false
	})
	if len(kept) == len(found) {
		return kept, nil
	}
	return kept, []string{"required modules are not downloaded, so their use is not checked; run `go mod download`"}
}

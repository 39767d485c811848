package workspace

import (
	"cmp"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"codeintel/internal/text"
)

var buildTags = regexp.MustCompile(`-tags=(\S+)`)

// goEnvironment knows which files one build leaves out: gopls searches a single one.
func (w *Workspace) goEnvironment(dir string) *environment {
	platform, env := build.Default, w.caller.Env
	platform.GOOS, platform.GOARCH = cmp.Or(env.Get("GOOS"), platform.GOOS), cmp.Or(env.Get("GOARCH"), platform.GOARCH)
	platform.CgoEnabled = env.Get("CGO_ENABLED") != "0"
	if tags := buildTags.FindStringSubmatch(env.Get("GOFLAGS")); tags != nil {
		platform.BuildTags = strings.Split(tags[1], ",")
	}
	modules := cmp.Or(env.Get("GOMODCACHE"), filepath.Join(cmp.Or(env.Get("GOPATH"), filepath.Join(env.Get("HOME"), "go")), "pkg", "mod"))
	return &environment{
		ID: dir + "\x00" + env.Get("GOFLAGS") + platform.GOOS + platform.GOARCH, Watch: absentModules(dir, modules),
		Unsearched: func(path string) string {
			if built, err := platform.MatchFile(filepath.Split(path)); err != nil || built {
				return ""
			}
			return "its build conditions leave it out on " + platform.GOOS + "/" + platform.GOARCH
		},
	}
}

var (
	requirement = regexp.MustCompile(`(?m)^\s*(?:require\s+)?(\S+\.\S+) (v\S+)`)
	capital     = regexp.MustCompile(`[A-Z]`)
)

// absentModules lists where the required modules that are not downloaded would be,
// since `go mod download` changes no file of the project.
func absentModules(dir, cache string) []string {
	content, _ := text.ReadBytes(filepath.Join(dir, "go.mod"), text.MaxFileBytes)
	var absent []string
	for _, module := range requirement.FindAllStringSubmatch(string(content), -1) {
		path := filepath.Join(cache, capital.ReplaceAllStringFunc(module[1]+"@"+module[2], func(c string) string { return "!" + strings.ToLower(c) }))
		if _, err := os.Stat(path); err != nil {
			absent = append(absent, path)
		}
	}
	return absent
}

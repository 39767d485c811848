package gitdir

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/text"
	"codeintel/internal/vcs/glob"
)

// Git refuses includes that go deeper. The count keeps files that include each other many times cheap.
const maxIncludeDepth, maxIncludes = 10, 100

// Env gives the variables of the user's environment.
type Env interface{ Get(name string) string }

// SettingsVariables are those that say where the user's settings are.
var SettingsVariables = []string{
	"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM",
}

// Config reads the settings in force: the system's, the user's and the repository's, with their includes.
func (c *Checkout) Config(env Env) Config {
	var files []string
	if !isTrue(env.Get("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, cmp.Or(env.Get("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global := env.Get("GIT_CONFIG_GLOBAL"); global != "" {
		files = append(files, global)
	} else {
		files = append(files, userFolder(env)+"/config", env.Get("HOME")+"/.gitconfig")
	}
	local := filepath.Join(c.CommonDir, "config")
	files = append(files, local)
	loader := configLoader{checkout: c, env: env, local: ReadConfig(local)}
	if isTrue(loader.local.Get("extensions.worktreeconfig")) {
		files = append(files, filepath.Join(c.GitDir, "config.worktree"))
	}
	for _, file := range files {
		loader.load(file, 0)
	}
	return loader.config
}

// ExcludesFile is the file with the user's own ignore rules, or "". It need not exist.
func (c *Checkout) ExcludesFile(env Env) string {
	file, set := c.Config(env).Lookup("core.excludesfile")
	switch {
	case !set:
		return userFolder(env) + "/ignore"
	case file == "":
		return ""
	}
	return expandPath(file, c.Dir, env)
}

func userFolder(env Env) string {
	return cmp.Or(env.Get("XDG_CONFIG_HOME"), env.Get("HOME")+"/.config") + "/git"
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
}

// expandPath makes absolute a path that starts at the home folder or at dir.
func expandPath(path, dir string, env Env) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		return env.Get("HOME") + "/" + rest
	}
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

type configLoader struct {
	checkout *Checkout
	env      Env
	local    Config // the repository's own file
	config   Config
	includes int
}

func (l *configLoader) load(file string, depth int) {
	for _, setting := range ReadConfig(file) {
		l.config = append(l.config, setting)
		condition, conditional := setting.Subsection("includeif", "path")
		included := setting.Key == "include.path" || conditional && l.holds(condition, file)
		if included && depth < maxIncludeDepth && l.includes < maxIncludes {
			l.includes++
			l.load(expandPath(setting.Value, filepath.Dir(file), l.env), depth+1)
		}
	}
}

// holds judges the condition of an includeIf section in file.
func (l *configLoader) holds(condition, file string) bool {
	keyword, pattern, _ := strings.Cut(condition, ":")
	switch keyword {
	case "gitdir":
		return matches(l.gitDirPattern(pattern, file), l.checkout.GitDir)
	case "gitdir/i":
		return matches(strings.ToLower(l.gitDirPattern(pattern, file)), strings.ToLower(l.checkout.GitDir))
	case "onbranch":
		head, _ := text.ReadBytes(filepath.Join(l.checkout.GitDir, "HEAD"), 8<<10)
		branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
		return onBranch && matches(withContents(pattern), branch)
	case "hasconfig":
		pattern, aboutURL := strings.CutPrefix(pattern, "remote.*.url:")
		return aboutURL && slices.ContainsFunc(l.local, func(setting Setting) bool {
			_, isURL := setting.Subsection("remote", "url")
			return isURL && matches(pattern, setting.Value)
		})
	}
	return false
}

func (l *configLoader) gitDirPattern(pattern, file string) string {
	resolved := func(path string) string {
		target, _ := filepath.EvalSymlinks(path)
		return cmp.Or(target, path)
	}
	switch {
	case strings.HasPrefix(pattern, "~/"):
		pattern = resolved(l.env.Get("HOME")) + pattern[1:]
	case strings.HasPrefix(pattern, "./"):
		pattern = filepath.Dir(resolved(file)) + pattern[1:]
	case !filepath.IsAbs(pattern):
		pattern = "**/" + pattern
	}
	return withContents(pattern)
}

// withContents makes a pattern that ends with a slash cover all that is below it.
func withContents(pattern string) string {
	if strings.HasSuffix(pattern, "/") {
		return pattern + "**"
	}
	return pattern
}

func matches(pattern, path string) bool {
	compiled, ok := glob.Compile(pattern)
	return ok && compiled.Matches(path)
}

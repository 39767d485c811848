package root

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Env is a process environment, as NAME=value entries. Later entries win.
type Env []string

// EnvOf lists variables in the order of their names.
func EnvOf(variables map[string]string) Env {
	env := Env{}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, name+"="+variables[name])
	}
	return env
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// With returns a copy in which name has this value.
func (e Env) With(name, value string) Env { return append(e.Without(name), name+"="+value) }

// Variables through which a runtime would load code from a path of the project's.
var codeLoadingVariables = []string{
	"NODE_OPTIONS", "NODE_PATH", "PYTHONSTARTUP", "PYTHONPATH", "PYTHONHOME", "LD_PRELOAD", "BASH_ENV", "ENV",
}

// SafeEnv is env for a program that reads the project and must run none of it:
// PATH keeps no entry that is relative or lies inside the root.
func (r Root) SafeEnv(env Env) Env {
	var kept []string
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		resolved, err := filepath.EvalSymlinks(dir)
		if err == nil && filepath.IsAbs(dir) && !r.Contains(resolved) && !r.Contains(filepath.Clean(dir)) {
			kept = append(kept, dir)
		}
	}
	if len(kept) == 0 {
		kept = []string{"/usr/bin", "/bin"} // an empty PATH would mean the current folder
	}
	return env.Without(codeLoadingVariables...).With("PATH", strings.Join(kept, ":"))
}

// LookPath finds a program on env's PATH, never one inside the root.
func (r Root) LookPath(name string, env Env) (string, bool) {
	for _, dir := range filepath.SplitList(r.SafeEnv(env).Get("PATH")) {
		path := filepath.Join(dir, name)
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil && !r.Contains(resolved) && Executable(resolved) {
			return path, true
		}
	}
	return "", false
}

// Executable reports whether path is a regular file that can be run.
func Executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// WithFirstOnPath lets a program's children, and scripts that it starts, find the same interpreter by its name.
func (e Env) WithFirstOnPath(interpreter string) Env {
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		candidate := filepath.Join(dir, filepath.Base(interpreter))
		if candidate == interpreter {
			return e
		}
		if Executable(candidate) {
			break
		}
	}
	return e.With("PATH", strings.TrimSuffix(filepath.Dir(interpreter)+":"+e.Get("PATH"), ":"))
}

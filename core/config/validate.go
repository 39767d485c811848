package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/lazy"
)

var (
	variableName = lazy.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// What a target decides, or what would attach to another process.
	reservedLaunchArguments = []string{
		"request",
		"program",
		"cwd",
		"args",
		"env",
		"console",
		"processId",
		"connect",
		"listen",
	}
)

// validate clamps the numbers and refuses what cannot work.
func (c *Config) validate() error {
	clamp(&c.PostEditWaitMS, 0, 2000)
	clamp(&c.CompletionWaitMS, 0, 5000)
	clamp(&c.CompletionLimitMS, 0, 240_000)
	if c.IdleSeconds != 0 {
		clamp(&c.IdleSeconds, 30, 3600)
	}
	clamp(&c.RequestSeconds, 1, 3600)
	clamp(&c.HangSeconds, 1, 3600)
	clamp(&c.MaxWorkspaces, 1, 256)
	clamp(&c.MaxServers, 1, 256)
	clamp(&c.MaxOpenDocuments, 1, 10_000)
	clamp(&c.MaxEditFiles, 1, 100_000)
	clamp(&c.MaxProposals, 1, 1000)
	clamp(&c.ProposalSeconds, 1, 86_400)
	clamp(&c.VerifyWaitMS, 0, 3_600_000)

	problems := []error{
		oneOf("watch", c.Watch, WatchAuto, WatchScan), oneOf("result_style", c.ResultStyle, StyleCompact, StyleLSP),
	}
	executables := c.Executables()
	for _, key := range slices.Sorted(maps.Keys(executables)) {
		if !filepath.IsAbs(executables[key]) {
			problems = append(problems, fmt.Errorf("%s is %q; give the program's absolute path", key, executables[key]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Servers)) {
		problems = append(problems, within("servers."+name, c.Servers[name].validate(name)))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Adapters)) {
		problems = append(problems, within("adapters."+name, c.Adapters[name].validate()))
	}
	for _, name := range slices.Sorted(maps.Keys(c.DebugTargets)) {
		problems = append(problems, within("debug_targets."+name, c.DebugTargets[name].validate()))
	}
	return errors.Join(problems...)
}

func clamp(value *int, low, high int) { *value = min(max(*value, low), high) }

func oneOf(key, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q; use %s", key, value, strings.Join(allowed, " or "))
}

func within(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %w", key, err)
}

// Runtimes maps each key that names an interpreter to its value, which may be empty.
func (c Config) Runtimes() map[string]string {
	return map[string]string{"python": c.Python, "python_fallback": c.PythonFallback, "node": c.Node}
}

// Executables maps each key that names a program, or an absolute path on its
// command line, to that path.
func (c Config) Executables() map[string]string {
	paths := c.Runtimes()
	maps.DeleteFunc(paths, func(_, path string) bool { return path == "" })
	add := func(key string, command []string) {
		for i, word := range command {
			if i == 0 || filepath.IsAbs(word) {
				paths[fmt.Sprintf("%s.command[%d]", key, i)] = word
			}
		}
	}
	for name, server := range c.Servers {
		add("servers."+name, server.Command)
	}
	for name, adapter := range c.Adapters {
		add("adapters."+name, adapter.Command)
	}
	return paths
}

func (s Server) validate(name string) error {
	for _, extension := range s.Extensions {
		if len(extension) < 2 || extension[0] != '.' {
			return fmt.Errorf("has extension %q; write a dotted suffix, such as .py", extension)
		}
	}
	if !catalog.HasServer(name) && !s.Disabled && (len(s.Extensions) == 0 || s.LanguageID == "" || len(s.Command) == 0) {
		return errors.New("is not built in, so give it extensions, language_id and command")
	}
	if s.Quirks == nil {
		return nil
	}
	return errors.Join(
		oneOf("quirks.verdict", s.Quirks.Verdict, "pull", "push", "tsserver", "copy", "jdtls", ""),
		oneOf("quirks.ready", s.Quirks.Ready, "at_once", "progress", "pushes", ""),
	)
}

func (a Adapter) validate() error {
	if len(a.Command) == 0 {
		return errors.New("needs a command")
	}
	for _, key := range reservedLaunchArguments {
		if _, set := a.LaunchArguments[key]; set {
			return fmt.Errorf("may not set %s in launch_arguments; remove it", key)
		}
	}
	return nil
}

func (t Target) validate() error {
	if t.Type == "" || t.Program != "" && t.Module != "" || t.Program+t.Module == "" && len(t.RuntimeArgs) == 0 {
		return errors.New("needs a type, and either program or module")
	}
	for variable, secret := range t.EnvSecrets {
		if !variableName.MatchString(variable) || !variableName.MatchString(secret) {
			return errors.New("has env_secrets that are not names; map a variable's name to a secret's name")
		}
	}
	return nil
}

package main

import (
	"io"
	"strings"
	"testing"
)

func TestAFlagThatWouldHaveNoEffectIsRefused(t *testing.T) {
	saved := global
	t.Cleanup(func() { global = saved })
	for line, flag := range map[string]string{
		"rename a b --accept-risks":     "--accept-risks",
		"move a b --accept-risks":       "--accept-risks",
		"refs a.py:3 --in src":          "--in",
		"impact --since HEAD --depth 3": "--depth",
		"impact --since HEAD --in src":  "--in",
		"check --sarif --format json":   "--format",
		"init a --root b":               "--root",
		"trust --show --revoke":         "--revoke",
		"stop --root a":                 "--root",
		"version --root a":              "--root",
		"serve --json":                  "--json",
		"completion bash --json":        "--json",
		"check --sarif --json":          "--json",
	} {
		command := newRootCommand()
		command.SetArgs(strings.Fields(line))
		command.SetOut(io.Discard)
		if err := command.Execute(); err == nil || !strings.HasPrefix(err.Error(), flag+" has no effect") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

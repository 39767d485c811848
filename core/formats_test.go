package core_test

import (
	"os"
	"path/filepath"
	"testing"

	"codeintel/core/access"
	"codeintel/core/config"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/samples"
)

// An update keeps grants only while fingerprints are made in the same way, which this holds too.
func TestStoredGrantsStillHold(t *testing.T) {
	t.Parallel()
	open := func(t *testing.T, settings object) (*testbed.Agent, string) {
		p := testbed.NewProject(t, "")
		// The one root that every machine has. Nothing is started on it.
		c, err := p.Host.Open(session.Spec{Root: "/", Scope: "profile one", Config: settings})
		testbed.Must(t, err)
		return &testbed.Agent{Context: c, T: t}, filepath.Join(p.Host.Dirs.Home, "grants.json")
	}
	settings := object{
		"hints":  true,
		"python": "/absent/python",
		"servers": object{
			"own": object{"extensions": []string{".x"}, "language_id": "x", "command": []string{"/absent/server"}},
		},
		"debug_targets": object{"app": object{"type": "python", "program": "app.py"}},
	}
	granted := []access.Kind{access.Semantic, access.Debug, access.Project}
	samples.Each(t, "grants-*.json", access.GrantsFormat, func() []byte {
		agent, path := open(t, settings)
		for _, kind := range granted {
			setGrant(t, agent, kind, true)
		}
		written, err := os.ReadFile(path)
		testbed.Must(t, err)
		return written
	}, func(t *testing.T, _ int, sample []byte) {
		agent, path := open(t, settings)
		testbed.Must(t, os.WriteFile(path, sample, 0o600))
		if review := reviewOf(
			t,
			agent,
		); !review.Grants[access.Semantic] || !review.Grants[access.Debug] || !review.Grants[access.Project] ||
			review.Grants[access.Evaluate] {
			t.Fatalf("got %v, since %v", review.Grants, review.Changed)
		}
	})
}

func TestStoredConfigOpensWholeAndANewerOneIsRefused(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "")
	path := filepath.Join(p.Host.Dirs.Home, config.UserFile)
	samples.Each(t, "config-*.yaml", config.Format, func() []byte { return []byte("# Write one with every key.\n") },
		func(t *testing.T, _ int, sample []byte) {
			testbed.Must(t, os.WriteFile(path, sample, 0o600))
			got := reviewOf(t, ungranted(t, p, "", nil)).Config
			if got.MaxServers != 3 || !got.Servers["own"].Beside || got.Adapters["own"].Command[0] != "/absent/adapter" ||
				got.DebugTargets["app"].EnvSecrets["KEY"] != "api_key" {
				t.Fatalf("got %+v", got)
			}
		})

	testbed.Must(t, os.WriteFile(path, []byte("version: 99\nnew_key: 1\n"), 0o600))
	_, err := p.Host.Open(session.Spec{Root: p.Dir})
	if !model.Is(err, model.InvalidConfig) {
		t.Fatalf("got %v", err)
	}
	testbed.WantText(t, err.Error(), path, "version 99", "update codeintel")
}

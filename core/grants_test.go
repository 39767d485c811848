package core_test

import (
	"os"
	"path/filepath"
	"testing"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
)

func ungranted(t *testing.T, p *testbed.Project, scope string, config object) *testbed.Agent {
	t.Helper()
	c, err := p.Host.Open(session.Spec{Root: p.Dir, Scope: scope, Config: config})
	testbed.Must(t, err)
	return &testbed.Agent{Context: c, T: t}
}

func reviewOf(t *testing.T, agent *testbed.Agent) session.Review {
	t.Helper()
	review, err := agent.Review()
	testbed.Must(t, err)
	return review
}

func setGrant(t *testing.T, agent *testbed.Agent, kind access.Kind, enabled bool) {
	t.Helper()
	testbed.Must(t, agent.Grant(kind, reviewOf(t, agent).Fingerprint, enabled))
}

func TestNothingStartsBeforeTheGrantAndRevokingStopsIt(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	agent := ungranted(t, s.Project, "profile", s.config(nil))
	testbed.WantFailure(t, agent.Inspect("diagnostics", object{"path": "a.fake"}), model.NotGranted, "semantic")
	testbed.WantFailure(t, core.Saved(t.Context(), agent.Context, core.Save{Paths: []string{"a.fake"}}), model.NotGranted)
	if err := agent.Grant(
		access.Semantic,
		"guessed",
		true,
	); !model.Is(err, session.StaleFingerprint) ||
		s.server.Heard("start") > 0 {
		t.Fatalf("got %v", err)
	}

	setGrant(t, agent, access.Semantic, true)
	agent.WantErrors("a.fake")
	ungranted(t, s.Project, "profile", s.config(nil)).WantErrors("a.fake") // another chat, same fingerprint
	testbed.WantFailure(t, agent.Call("debug_launch", object{"target": "x"}), model.NotGranted, "debug")
	testbed.WantFailure(t, ungranted(t, s.Project, "other", s.config(nil)).Inspect("status", nil), model.NotGranted)

	pid := agent.Servers()[0].Pid
	if setGrant(t, agent, access.Semantic, false); proc.Alive(pid) {
		t.Fatal("the server outlived the grant")
	}
	testbed.WantFailure(t, agent.Inspect("status", nil), model.NotGranted)
}

func TestChangedProgramOrSettingVoidsTheGrant(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	program := filepath.Join(testbed.Dir(t), "python")
	testbed.Must(t, os.WriteFile(program, []byte("one"), 0o700))
	agent := ungranted(t, s.Project, "", s.config(object{"python": program}))
	setGrant(t, agent, access.Semantic, true)
	agent.WantErrors("a.fake")
	pid := agent.Servers()[0].Pid

	testbed.Must(t, os.WriteFile(program, []byte("another"), 0o700))
	testbed.Eventually(t, "the sweep stops the server with no call", func() bool { return !proc.Alive(pid) })
	if review := reviewOf(
		t,
		agent,
	); review.Grants[access.Semantic] || len(review.Changed) != 1 ||
		review.Changed[0] != "the file of python changed" {
		t.Fatalf("got %+v", review)
	}

	setGrant(t, agent, access.Semantic, true)
	testbed.Must(t, os.WriteFile(filepath.Join(s.Host.Dirs.Home, "config.yaml"), []byte("hints: true\n"), 0o600))
	testbed.WantFailure(t, agent.Inspect("status", nil), model.NotGranted)
	testbed.WantText(t, reviewOf(t, agent).Changed[0], "hints was added")
}

func TestProjectConfigCountsOnlyWhileTrusted(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- a.fake --\nBAD\n")
	server := fakeserver.New(t)
	settings := string(core.Encode(object{"servers": object{"fake": server.Config()}}))
	p.Write(".codeintel.yaml", settings)
	agent := p.Open(nil)
	testbed.WantFailure(t, agent.Inspect("diagnostics", object{"path": "a.fake"}), model.Unsupported)
	testbed.WantText(t, agent.Inspect("status", nil).Text(), ".codeintel.yaml does not count")
	if file := reviewOf(
		t,
		agent,
	).ProjectConfig; file.Text != settings || len(file.Executables) == 0 ||
		server.Heard("start") > 0 {
		t.Fatalf("the review shows %+v", file)
	}

	setGrant(t, agent, access.Project, true)
	agent.WantErrors("a.fake", 1)
	pid := agent.Servers()[0].Pid
	p.Write(".codeintel.yaml", settings+"\n# changed\n")
	testbed.WantFailure(t, agent.Inspect("diagnostics", object{"path": "a.fake"}), model.Unsupported)
	if proc.Alive(pid) {
		t.Fatal("the project's server outlived the trust")
	}
}

func TestGrantsOfAnUnknownFormatAreNeverOverwritten(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "")
	agent := ungranted(t, p, "", nil)
	fingerprint, path := reviewOf(t, agent).Fingerprint, filepath.Join(p.Host.Dirs.Home, "grants.json")
	setGrant(t, agent, access.Debug, true)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("grants.json: %v, %v", info, err)
	}
	const newer = `{"version": 99}`
	testbed.Must(t, os.WriteFile(path, []byte(newer), 0o600))
	err := agent.Grant(access.Semantic, fingerprint, true)
	if kept, _ := os.ReadFile(path); !model.Is(err, model.InvalidConfig) || string(kept) != newer {
		t.Fatalf("got %v, and the file holds %s", err, kept)
	}
}

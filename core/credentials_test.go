package core_test

import (
	"os"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/refactor"
	"codeintel/core/session"
	"codeintel/internal/testbed"
)

// wantNoValue fails if a reply shows a made-up secret, or lacks one of the parts.
func wantNoValue(t *testing.T, reply core.Reply, parts ...string) {
	t.Helper()
	shown := reply.Text() + "\n" + string(reply.JSON())
	if strings.Contains(shown, "madeup") {
		t.Errorf("a secret shows in %s", shown)
	}
	testbed.WantText(t, shown, parts...)
}

func TestNoFeatureQuotesTheValuesInAFileOfCredentials(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `
-- app.py --
API_TOKEN = ""
-- .env --
API_TOKEN=madeup1
DATABASE_URL=postgres://app:madeup2@db/app
-- deploy/prod.env --
API_TOKEN=madeup3
-- .env.example --
API_TOKEN=fill-me-in
-- .netrc --
machine API_TOKEN password madeup4
-- project-123.json --
{"name": "API_TOKEN", "private_key": "-----BEGIN PRIVATE KEY-----\nmadeup5madeup5madeup5"}
-- secrets.yaml --
database:
  password: madeup6
  other: *madeup7
-- stages/local --
API_TOKEN=madeup11
-- anchors/secrets.yaml --
first: &shared madeup8
second: *shared
-- tls.yaml --
server:
  phrase: madeup9
  key: |
    -----BEGIN PRIVATE KEY-----
    madeup10madeup10madeup10
`)
	testbed.Must(t, os.Symlink("stages/local", p.Path(".env.local")))
	agent := p.Open(nil)
	search := object{"operation": "search", "query": "API_TOKEN password", "includeBody": true}
	wantNoValue(t, agent.Call("code_intel", search), "app.py", "fill-me-in")
	p.Write("stages/later", "API_TOKEN=madeup12\n")
	testbed.WantText(t, agent.Call("code_intel", search).Text(), "stages/later")
	testbed.Must(t, os.Symlink("stages/later", p.Path(".env.test")))
	wantNoValue(t, agent.Call("code_intel", search), "app.py")

	renamed := agent.Call("code_propose", object{"action": "rename", "symbol": "API_TOKEN", "new_name": "SERVICE_TOKEN"})
	wantNoValue(t, renamed, ".env:1:1 API_TOKEN=***", "deploy/prod.env:1:1", ".netrc:1:9", "project-123.json:1")
	proposal := testbed.Decode[refactor.Proposal](t, renamed)
	var inDotenv []int
	for _, risk := range proposal.Risks {
		if risk.Path == ".env" || risk.Path == "project-123.json" || risk.Path == "stages/local" {
			inDotenv = append(inDotenv, risk.ID)
		}
	}
	included := agent.Call("code_propose", object{"action": "include", "proposal_id": proposal.ID, "risks": inDotenv})
	wantNoValue(t, included, "+SERVICE_TOKEN=***")
	id := testbed.Decode[refactor.Proposal](t, included).ID
	wantNoValue(t, agent.Call("code_propose", object{"action": "diff", "proposal_id": id}), " DATABASE_URL=***")
	wantNoValue(t, agent.Call("code_apply", object{"proposal_id": id, "accept_risks": true}))
	testbed.WantText(t, p.Read(".env"), "SERVICE_TOKEN=madeup1\nDATABASE_URL=postgres://app:madeup2@db/app\n")

	testbed.Must(t, p.Host.Tools.Install(t.Context(), []string{"yaml-language-server"}, nil))
	wantNoValue(t, agent.Inspect("diagnostics", object{"path": "secrets.yaml"}), "Unresolved alias", "other: ***")
	wantNoValue(t, agent.Inspect("symbols", object{"path": "secrets.yaml"}), "password: ***")
	wantNoValue(t, agent.Inspect("source", object{"path": "secrets.yaml", "symbol": "database"}), "password: ***")
	wantNoValue(t, agent.Inspect("hover", object{"path": "secrets.yaml", "line": 2, "column": 14}))
	wantNoValue(t, agent.Inspect("hover", object{"path": "anchors/secrets.yaml", "line": 2, "column": 11}))
	wantNoValue(t, agent.Inspect("symbols", object{"path": "tls.yaml"}), "phrase: ***")
	wantNoValue(t, agent.Inspect("source", object{"path": "tls.yaml", "symbol": "server"}), "phrase: ***")
	wantNoValue(t, agent.Call("code_intel", object{
		"operation": "symbol", "symbol": "database", "relativePath": "secrets.yaml", "includeBody": true,
	}), "password: ***")
}

func TestTheDebuggerMasksWhatAProgramLoadsAndNothingElse(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `
-- .gitignore --
*.env
config/
-- .env --
MODE=production
PORT=8000
ENTRY=programs/app.py
-- config/prod.env --
SIGNING="madeup-from-a-file"
-- programs/app.py --
import os
def main():
    key, url = os.environ["SHOP_API_KEY"], os.environ["DATABASE_URL"]
    signing = open("config/prod.env").read().split('"')[1]
    added, mode = os.environ["ADDED_TOKEN"], "production 8000 programs/app.py"
    print("using", key, signing, flush=True)
    raise ValueError("no route to " + url)
main()
-- programs/app.js --
function main() {
  const key = process.env.SHOP_API_KEY, signing = require("fs").readFileSync("config/prod.env", "utf8");
  const added = process.env.ADDED_TOKEN, mode = "production 8000 programs/app.py";
  console.log("using", key);
  throw new Error("no route to " + process.env.DATABASE_URL);
}
main();
`)
	p.Git("init")
	agent := p.Open(object{"debug_any_program": true})
	env := p.Host.Env.With("SHOP_API_KEY", "madeup-from-the-shell").With("DATABASE_URL", "pg://app:madeup-in-url@db/app")
	ctx := session.WithCaller(t.Context(), session.Caller{Env: env})
	for _, program := range []string{"programs/app.py", "programs/app.js"} {
		reply := core.Call(ctx, agent.Context, "debug_launch", core.Encode(object{
			"program": program, "env": object{"ADDED_TOKEN": "madeup-for-this-run"},
			"wait_seconds": 120, "replace": true,
		}))
		wantNoValue(t, reply, "§§secret(SHOP_API_KEY)", "§§secret(SIGNING)", "§§secret(ADDED_TOKEN)",
			"pg://app:§§secret(DATABASE_URL)@db/app", "production 8000 programs/app.py")
		wantNoValue(t, agent.Call("debug_evaluate", object{
			"session_id": "latest", "stop_generation": 1, "expression": "[key]",
		}), "§§secret(SHOP_API_KEY)")
		wantNoValue(t, agent.Call("debug_control", object{
			"session_id": "latest", "stop_generation": 1, "action": "continue", "wait_seconds": 120,
		}))
		output := agent.Call("debug_inspect", object{"session_id": "latest", "action": "output"})
		wantNoValue(t, output, "using §§secret(")
	}
}

func TestAProjectLeavesFilesOutOfSearchWithoutTrust(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t,
		"-- a.py --\nneedle = 1\n-- private.txt --\nneedle madeup\n-- mine.txt --\nneedle madeup\n")
	agent := p.Open(object{"index_exclude": []string{"mine.txt"}})
	search := func() core.Reply { return agent.Call("code_intel", object{"operation": "search", "query": "needle"}) }
	for _, settings := range []string{
		"index_exclude: [private.txt]\n",
		"index_exclude: [private.txt, '!mine.txt']\n",
		"index_exclude: private.txt\nmisspelt: 1\n",
	} {
		p.Write(".codeintel.yaml", settings)
		wantNoValue(t, search(), "a.py")
	}
	p.Write(".codeintel.yaml", "index: false\n")
	wantNoValue(t, search(), "switched off")
}

func TestEveryAnswerSaysThatTrustedSettingsHaveStoppedCounting(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- a.py --\nneedle = 1\n-- .codeintel.yaml --\nhints: true\n")
	agent := p.Open(nil)
	wantNotice := func(want bool) {
		t.Helper()
		reply := agent.Call("code_intel", object{"operation": "search", "query": "needle"})
		for _, shown := range []string{reply.Text(), string(reply.JSON())} {
			if strings.Contains(shown, "codeintel trust") != want {
				t.Errorf("want a notice: %v, got %s", want, shown)
			}
		}
	}
	trust := func() {
		review, err := agent.Review()
		testbed.Must(t, err)
		testbed.Must(t, agent.Grant(access.Project, review.Fingerprint, true))
	}
	wantNotice(false)
	trust()
	wantNotice(false)
	p.Write(".codeintel.yaml", "hints: true # why\n")
	wantNotice(true)
	trust()
	wantNotice(false)
}

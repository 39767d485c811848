package core_test

import (
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/internal/testbed"
)

// wantHidden fails if a reply shows eight characters in a row of a secret, or no sign of it.
func wantHidden(t *testing.T, reply core.Reply, secret string) {
	t.Helper()
	for _, shown := range []string{reply.Text(), string(reply.JSON())} {
		for i := range len(secret) - 7 {
			if at := strings.Index(shown, secret[i:i+8]); at >= 0 {
				t.Errorf("the secret shows in …%s", shown[max(0, at-80):min(len(shown), at+80)])
				break
			}
		}
	}
	if shown := string(
		reply.JSON(),
	); reply.Failed() ||
		!strings.Contains(shown, "§§secret(") && !strings.Contains(shown, "***") {
		t.Errorf("the reply is not about the secret: %.500s", shown)
	}
}

func TestASecretInSourceStaysHiddenWhoeverCutsIt(t *testing.T) {
	t.Parallel()
	const secret = "Q7W8E9R0T1Y2U3I4O5P6A7S8D9F0G1H2J3K4L5Z6X7C8V9B0N1M2q3w4e5r6t7y8"
	// Pyright abbreviates a long literal in its messages and hovers.
	p := testbed.NewProject(t, "-- keys.py --\nfrom typing import Final\nKEY: Final = '"+secret+"'\ncount: int = KEY\n"+
		"def login(user='"+strings.Repeat("u", 200)+"', key='"+secret+"'):\n    return KEY, '"+strings.Repeat("v", 110)+secret+"'\n")
	agent := p.Open(nil)
	agent.Secrets.Set(map[string]string{"key": secret})
	for _, reply := range []core.Reply{
		agent.Inspect("diagnostics", object{"path": "keys.py"}),
		agent.Inspect("hover", object{"symbol": "KEY"}),
		agent.Inspect("references", object{"symbol": "KEY"}),
		agent.Inspect("source", object{"symbol": "login"}),
		agent.Call("code_propose", object{"action": "rename", "symbol": "KEY", "new_name": "TOKEN"}),
		agent.Call("code_intel", object{"operation": "search", "query": "login key"}),
		agent.Call("code_intel", object{"operation": "architecture", "query": "login"}),
	} {
		wantHidden(t, reply, secret)
	}
}

func TestASecretStaysHiddenHoweverAProgramEscapesIt(t *testing.T) {
	t.Parallel()
	const marker = "Q7W8E9R0"
	p := testbed.NewProject(t, `
-- show.py --
import base64, html, json, os, shlex, urllib.parse as u
s = os.environ["KEY"]
for form in (
    s, repr(s), ascii(s), s.encode(), json.dumps(s), json.dumps(s, ensure_ascii=False), repr(json.dumps(s)), json.dumps(json.dumps(s)),
    u.quote(s), u.quote(s, safe=""), u.quote_plus(s), u.quote(u.quote_plus(s)), html.escape(s), shlex.quote(s),
    s.encode().hex(), list(s.encode()), *(base64.b64encode((user + s).encode()) for user in ("", ":", "a:")),
):
    print(form)
-- show.js --
const s = process.env.KEY;
for (const form of [s, [s], JSON.stringify(s), encodeURIComponent(s), encodeURI(s), String(new URLSearchParams({ s })), new URL("http://user@localhost/?" + s).href]) console.log(form);
`)
	targets := object{}
	for kind, program := range map[string]string{"python": "show.py", "node": "show.js"} {
		targets[kind] = object{"type": kind, "program": program, "env_secrets": object{"KEY": "key"}}
	}
	agent := p.Open(object{"debug_targets": targets})
	agent.Secrets.Set(map[string]string{"key": marker + `/a b+c=d&e<f>'g"h\i!(j)*~ö😀` + marker})
	for target, forms := range map[string]int{"python": 19, "node": 7} {
		reply := agent.Call("debug_launch", object{"target": target, "wait_seconds": 120})
		if text := reply.Text(); strings.Contains(text, marker) || strings.Count(text, "§§secret(KEY)") != forms {
			t.Errorf("want %d masked forms in:\n%s", forms, text)
		}
	}
}

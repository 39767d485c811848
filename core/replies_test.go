package core_test

import (
	"context"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/navigate"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
)

const wordRange = `{"start":{"line":0,"character":4},"end":{"line":0,"character":8}}`

var onWord = object{"path": "a.fake", "line": 1, "column": 5}

func TestEveryLegalReplyFormIsRead(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	location := `{"uri":"$URI","range":` + wordRange + `}`
	for _, c := range []struct{ action, script, want string }{
		{"definition", "definition=" + location, "1 definition of word (a.fake:1:5)\na.fake\n 1:5 the word"},
		{"definition", "definition=[" + location + "," + location + "]", "1 definition"},
		{"definition", `definition=[{"targetUri":"$URI","targetRange":` + wordRange + `}]`, " 1:5 the word"},
		{"definition", "definition=null", "0 definitions of word (a.fake:1:5)\nincomplete: the server cannot tell"},
		{"definition", `definition=[{"uri":"jar://lib/A.class","range":` + wordRange + `}]`, "incomplete: a result was left out"},
		{"definition", `definition="nonsense"`, "unavailable (server_failed)"},
		{"hover", `hover={"contents":["one",{"language":"x","value":"two"}]}`, "one\n\ntwo"},
		{"hover", `hover={"contents":{"kind":"markdown","value":"three"}}`, "three"},
		{"hover", "hover=null", "no description"},
		{"symbols", `documentSymbol=[{"name":"word","kind":12,"location":{"uri":"$URI"}}]`, "1 function word"},
		{"symbols", `documentSymbol=[{"name":"word","kind":6,"location":` + location + `},{"name":"the","kind":5,"location":{"uri":"$URI",` +
			`"range":{"start":{"line":0,"character":0},"end":{"line":1,"character":3}}}}]`, "1-2 class the\n 1 method word"},
		{"callers", "", "unavailable (unsupported)"},
	} {
		s.Write("a.fake", "the word\n"+c.script+"\n")
		place := onWord
		if c.action == "symbols" {
			place = object{"path": "a.fake"}
		}
		testbed.WantText(t, s.agent.Inspect(c.action, place).Text(), c.want)
	}
}

func TestRangeThatSplitsACharacterIsLeftOutAndSaid(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Write("a.fake", "the🧾word\nreferences=[{\"uri\":\"$URI\",\"range\":"+wordRange+"}]\n")
	list := testbed.Decode[navigate.Places](
		t,
		s.agent.Inspect("references", object{"path": "a.fake", "line": 1, "column": 1}),
	)
	if list.Complete || len(list.Items) > 0 || list.Gaps[0].Kind != "position" {
		t.Fatalf("got %+v", list)
	}
}

func TestReferencesWaitForTheServerToLoad(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- a.fake --\nthe word\nreferences=[{\"uri\":\"$URI\",\"range\":"+wordRange+"}]\n")
	server := fakeserver.New(t, fakeserver.Loading)
	config := server.Config()
	config["quirks"] = object{"ready": "progress"}
	hasty := p.Open(object{"servers": object{"fake": config}, "request_seconds": 1})
	testbed.WantFailure(t, hasty.Inspect("references", onWord), model.Timeout, "still loading")
	server.Open("go")
	p.Open(object{"servers": object{"fake": config}}).WantReferences(onWord, "a.fake:1")

	delete(config, "quirks")
	unknown := testbed.Decode[navigate.Places](
		t,
		p.Open(object{"servers": object{"fake": config}}).Inspect("references", onWord),
	)
	if unknown.Complete || len(unknown.Items) != 1 {
		t.Fatalf("a server whose readiness is unknown gave %+v", unknown)
	}
}

func TestLanguageWithNoServerIsUnsupported(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- notes.txt --\nword\n-- a.py --\nword = 1\n")
	agent := p.Open(object{"servers": object{"python": object{"disabled": true}}})
	testbed.WantFailure(
		t,
		agent.Inspect("references", object{"path": "notes.txt"}),
		model.Unsupported,
		"no language server",
	)
	testbed.WantFailure(t, agent.Inspect("diagnostics", object{"path": "a.py"}), model.Unsupported, "switched off")
}

func TestCancelIsPassedOnAndOtherCallsProceed(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Write("a.fake", "BAD word\nhover=never\n")
	ctx, cancel := context.WithCancel(t.Context())
	replied := make(chan core.Reply)
	go func() {
		replied <- core.Call(ctx, s.agent.Context, "code_inspect", []byte(`{"action":"hover","path":"a.fake","line":1,"column":5}`))
	}()
	testbed.Eventually(t, "the request arrives", func() bool { return s.server.Heard("textDocument/hover") == 1 })
	cancel()
	testbed.WantFailure(t, <-replied, model.Cancelled)
	s.agent.WantErrors("a.fake", 1)
	if s.server.Heard("$/cancelRequest") != 1 {
		t.Fatal("the server was not told")
	}
}

func TestFindingsArePagedAndHintsAreOffByDefault(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Write("a.fake", strings.Repeat("HINT\n", 50)+strings.Repeat("BAD\n", 130))
	first := s.agent.Report("a.fake")
	rest := testbed.Decode[model.Report](t, s.agent.Inspect("diagnostics", object{"path": "a.fake", "start": "100"}))
	if len(first.Diagnostics) != 100 || first.Omitted != 30 || first.Errors != 130 || len(rest.Diagnostics) != 30 ||
		rest.Diagnostics[0].Line != 151 {
		t.Fatalf("got %d and %d findings, %d omitted", len(first.Diagnostics), len(rest.Diagnostics), first.Omitted)
	}
	if hinted := s.Open(s.config(object{"hints": true})).Report("a.fake"); hinted.Omitted != 80 {
		t.Fatalf("with hints, %d are omitted", hinted.Omitted)
	}
}

func TestThreeRenderings(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	if text := s.agent.Inspect("diagnostics", object{"path": "a.fake"}).Text(); text != "a.fake: clean" {
		t.Fatalf("got %q", text)
	}
	s.Write("a.fake", "\n a BAD \x1b[2J\n")
	ours := s.agent.Inspect("diagnostics", object{"path": "a.fake"})
	if want := "a.fake: 1 error\n  2:4 error: é BAD \\x1b[2J [7]"; ours.Text() != want {
		t.Fatalf("got %q", ours.Text())
	}
	testbed.WantText(
		t,
		string(ours.JSON()),
		`"path":"a.fake","line":2,"column":4,"end_line":2,"end_column":7`,
		`"severity":"error"`,
	)
	theirs := s.Open(s.config(object{"result_style": "lsp"})).Inspect("diagnostics", object{"path": "a.fake"})
	testbed.WantText(
		t,
		theirs.Text(),
		`"range":{"end":{"character":6,"line":1},"start":{"character":3,"line":1}}`,
		`"severity":1`,
		`"path":"`+s.Path("a.fake"),
	)
}

func TestSecretsAreMaskedBeforeCuttingAndEncoding(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	const secret = `pa"ss\wörd-0123456789`
	s.agent.Secrets.Set(map[string]string{"token": secret})
	// Each cut, of the source line and of the message, would fall inside the secret.
	s.Write("a.fake", "BAD"+strings.Repeat(" ", 230)+secret+strings.Repeat(" ", 738)+secret+"\nBAD "+secret+"\n")
	reply := s.agent.Inspect("diagnostics", object{"path": "a.fake"})
	for _, rendering := range []string{reply.Text(), string(reply.JSON()), string(s.agent.Inspect("status", nil).JSON())} {
		if testbed.WantText(
			t,
			rendering,
			"§§secret(TOKEN)",
		); strings.Contains(rendering, `pa"`) ||
			strings.Contains(rendering, `pa\"`) {
			t.Fatalf("the secret shows in %s", rendering)
		}
	}
}

func TestOverlongReplyBecomesAnExcerpt(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Write("a.fake", strings.Repeat("BAD "+strings.Repeat("x", 900)+"\n", 100))
	reply := s.agent.Inspect("diagnostics", object{"path": "a.fake"})
	testbed.WantText(t, string(reply.JSON()), `"truncated":true`, `"excerpt":`)
	if text := reply.Text(); len(text) > core.MaxReplyCharacters || !strings.Contains(text, "\nincomplete: ") {
		t.Fatalf("the text has %d bytes", len(text))
	}
}

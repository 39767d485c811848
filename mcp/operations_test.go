package mcp_test

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/internal/testbed"
)

func TestTheSDKClientDrivesEveryOperation(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	c := u.connect()
	listed, err := c.ListTools(t.Context(), nil)
	testbed.Must(t, err)
	if len(listed.Tools) != 1 || len(listed.Tools[0].InputSchema.(object)["properties"].(object)) != 15 {
		t.Fatalf("tools: %+v", listed.Tools)
	}

	a := c.ask(object{"query": "persisting purchases"}, "## Retrieval evidence", "\nshop/store.py:6-8 DiskStore\n",
		"8: \"\"\"Persist", "## Evidence priority")
	if fmt.Sprint(a.Root, " ", a.Operation, a.Routes, a.Freshness, len(a.Backends)) != u.Dir+" auto[zvec:search]auto1" {
		t.Errorf("structured content: %+v", a.Summary)
	}
	c.ask(object{"operation": "search", "symbol": "place_order", "includeBody": true, "limit": 1}, "4: def place_order",
		"5:     DiskStore()")
	c.ask(object{"operation": "search", "query": "place_order", "relativePath": "tests"},
		"search)\ntests/test_checkout.py:")
	c.ask(object{"query": "zeppelin"}, "No match in the 3 indexed files")
	c.ask(object{"operation": "architecture", "query": "place_order"}, "## Structural evidence", "shop/checkout.py")
	c.ask(object{"operation": "impact", "symbol": "DiskStore/save"}, "place_order", "test_order")
	contains(t, c.status(object{"backend": "serena"}),
		`{"serena":{"backend":"serena","running":false,"lastUsed":null}}`)
	c.ask(object{"symbol": "/DiskStore"}, "## Semantic evidence", "shop/store.py:6 class DiskStore", "7: method save")
	c.ask(object{"operation": "symbol", "query": "DiskStore/sa", "includeBody": true}, "method DiskStore/save",
		"Persist the purchase")
	c.ask(object{"symbol": "place"}, `No symbol "place"`)
	c.ask(object{"operation": "references", "symbol": "place_order", "relativePath": "shop/checkout.py"},
		"tests/test_checkout.py:5 in test_order")
	c.fails(object{"operation": "references", "symbol": "save", "relativePath": "shop/store.py"}, "- serena: ",
		"Store/save", "DiskStore/save")
	c.ask(object{"operation": "implementations", "symbol": "Store", "relativePath": "shop/store.py"}, "shop/store.py:6")
	c.ask(object{"operation": "diagnostics", "relativePath": "shop/checkout.py"}, "1 error",
		"shop/checkout.py:8:15 error")
	c.ask(object{"symbol": "place_order", "query": "what breaks"}, "## Semantic evidence", "## Structural evidence")
	contains(t, c.status(object{}), `"generation":1,"watcher":true`, `"freshnessSource":"filesystem watcher"`,
		`"zvec":{"present":true,"ready":true`,
		"words alone", `"dirty":false,"baseline":"applied","appliedGeneration":1`, `"running":true`)

	u.Write("shop/refund.py", "def reimburse(): ...\n")
	c.ask(object{"query": "reimburse", "freshness": "strict"}, "shop/refund.py:1")
	c.ask(object{"operation": "sync"}, `"zvec"`, `"synced"`, `"generation"`, `"codegraph"`)
	if a = c.ask(object{"operation": "reindex", "backend": "codegraph"}, `"rebuilt"`); len(a.Backends) != 1 || !*a.OK {
		t.Errorf("structured content: %+v", a.Summary)
	}
	c.ask(object{"operation": "repair"}, `"synced"`, `"serena"`, `"restarted"`)
	c.refuses(object{"operation": "impact", "query": "x"}, "impact requires symbol")
}

// A loose script's users in other files are not passed off as none.
func TestReferencesWithoutAProjectFile(t *testing.T) {
	t.Parallel()
	const files = "-- a.js --\nexport function greet() {}\n-- lib/b.js --\nimport { greet } from '../a.js'\ngreet()\n"
	c := newUser(t, files).connect()
	c.ask(object{"operation": "references", "symbol": "greet", "relativePath": "a.js"}, "lib/b.js:2")
}

func TestAFastSearchMarksWhatHasChanged(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop, "LAZY_INTEL_MAINTENANCE_MS=0")
	c := u.connect()
	c.ask(object{"query": "purchase"})
	u.Write("shop/store.py", "")
	c.ask(object{"query": "purchase", "freshness": "fast"},
		"shop/store.py:6-8 DiskStore (changed since it was indexed)")
	c.ask(object{"query": "purchase"}, "No match")
}

// configure replaces Python's language server by a shell script.
func (u *user) configure(script string) {
	testbed.Must(u.t, os.WriteFile(filepath.Join(u.env.Get("CODEINTEL_HOME"), "config.yaml"),
		fmt.Appendf(nil, "servers: {python: {command: [/bin/sh, -c, %q]}}\n", script), 0o600))
}

func TestAFailingBackendHidesNothingAndIsRetried(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	starts := filepath.Join(testbed.Dir(t), "starts")
	u.configure("echo >>" + starts + "; echo it broke >&2; exit 3")
	c := u.connect()
	c.fails(object{"operation": "diagnostics", "relativePath": "shop/store.py"}, "No backend returned evidence",
		"- serena: ", "it broke")
	if started, _ := os.ReadFile(starts); len(started) < 2 {
		t.Errorf("the server was started %d times", len(started))
	}
	a := c.ask(object{"symbol": "place_order", "query": "impact"}, "## Structural evidence",
		"## Degraded backends\n- serena: ")
	if !a.Backends[0].OK || a.Backends[1].OK || a.Backends[1].Warning == "" {
		t.Errorf("backends: %+v", a.Backends)
	}
	if a = c.fails(object{"operation": "repair"}, `"synced"`, `"restart_failed"`, `"error"`); *a.OK {
		t.Error("half a repair is ok")
	}
}

// tinyModel knows that a vehicle is a car and not a fish.
var tinyModel = func() map[string]string {
	header := `{"embeddings":{"dtype":"I8","shape":[4,2],"data_offsets":[0,8]}}`
	return map[string]string{
		"tokenizer.json": `{"normalizer":{"type":"BertNormalizer","lowercase":true},
			"pre_tokenizer":{"type":"BertPreTokenizer"},
			"model":{"type":"WordPiece","unk_token":"[UNK]","max_input_chars_per_word":100,
			"vocab":{"[UNK]":0,"car":1,"vehicle":2,"fish":3}}}`,
		"model.safetensors": string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header +
			"\x00\x00\x09\x00\x09\x01\x00\x09",
	}
}()

const garage = "-- a.txt --\nfish\n-- b.txt --\ncar\n"

func TestNoQueryWaitsForTheModel(t *testing.T) {
	t.Parallel()
	serve := make(chan struct{})
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-serve:
			_, _ = w.Write([]byte(tinyModel[filepath.Base(r.URL.Path)]))
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(hub.Close)
	c := newUser(t, garage, "HF_ENDPOINT="+hub.URL, "CODEINTEL_OFFLINE=", "CODEINTEL_TOOLS="+testbed.Dir(t),
		"LAZY_INTEL_EMBEDDING=acme/tiny").connect()
	c.ask(object{"query": "car"}, "b.txt")
	c.ask(object{"query": "vehicle"}, "No match")
	contains(t, c.status(object{}), "words alone: acme/tiny is being downloaded")
	close(serve)
	testbed.Eventually(t, "the model is in use", func() bool {
		return strings.Contains(c.status(object{}), "words and embeddings of acme/tiny")
	})
	c.ask(object{"query": "vehicle"}, "only the nearest in meaning.\nb.txt:1")
}

func TestOnlyReindexSwitchesTheModel(t *testing.T) {
	t.Parallel()
	u, folder := newUser(t, garage, "LAZY_INTEL_EMBEDDING=qwen/text-embedding-v4"), testbed.Dir(t)
	for name, content := range tinyModel {
		testbed.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	c := u.connect()
	c.ask(object{"operation": "sync", "embedding": folder})
	contains(t, c.status(object{}), `"embedding":"minishlab/potion-code-16M-v2"`, "is not supported")
	c.refuses(object{"operation": "reindex", "embedding": "local/embeddinggemma-300m"}, "is not supported")
	c.fails(object{"operation": "reindex", "embedding": u.Dir}, `"failed"`, "holds no model")
	c.ask(object{"operation": "reindex", "embedding": folder}, `"rebuilt"`)
	c.ask(object{"operation": "reindex"})
	testbed.Must(t, c.Close())

	c = u.connect()
	u.Write("c.txt", "fish and car\n")
	c.ask(object{"query": "vehicle"}, "b.txt", "c.txt")
	c.ask(object{"operation": "reindex", "embedding": "none"})
	c.ask(object{"query": "vehicle"}, "No match")
}

func TestOtherToolsAreOfferedOnlyByName(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	status := &sdk.CallToolParams{Name: "code_inspect", Arguments: object{"action": "status"}}
	plain := u.connect()
	if _, err := plain.CallTool(t.Context(), status); err == nil || !strings.Contains(err.Error(), "unknown tool") {
		t.Errorf("without --tools: %v", err)
	}
	c := u.connect("--tools", "code_inspect")
	c.ask(object{"query": "order"})
	listed, _ := c.ListTools(t.Context(), nil)
	result, err := c.CallTool(t.Context(), status)
	testbed.Must(t, err)
	if len(listed.Tools) != 2 || result.IsError {
		t.Fatalf("%d tools, %+v", len(listed.Tools), result)
	}
	contains(t, result.Content[0].(*sdk.TextContent).Text, "index: ready, 3 files")
	u.run(1, "serve --tools nothing", `there is no tool "nothing"`)
}

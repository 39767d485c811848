package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

func load(t *testing.T, contents ...string) (Config, error) {
	var layers []Layer
	for _, content := range contents {
		path := filepath.Join(t.TempDir(), UserFile)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		layer, _, err := ReadFile(path)
		if err != nil {
			return Config{}, err
		}
		layers = append(layers, layer)
	}
	return Merge(layers...)
}

func TestLaterLayersWinAndNumbersAreClamped(t *testing.T) {
	got, err := load(t, "idle_seconds: 5\npython: /a\npost_edit_wait_ms: 10\nservers: {python: {disabled: true}}", "",
		"post_edit_wait_ms: '9000'\npython:\nservers: {typescript: {disabled: true}}")
	if err != nil || got.IdleSeconds != 30 || got.PostEditWaitMS != 2000 || got.Python != "/a" || len(got.Servers) != 2 ||
		!got.AutomaticDiagnostics {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const plain = "# für mich\nhints: true\npython: /é/python\n"
	for _, content := range []string{
		plain, text.BOM + plain, strings.ReplaceAll(plain, "\n", "\r\n"), strings.TrimSpace(plain), "---\n" + plain + "---\n",
		strings.Replace(plain, "true", "True", 1), strings.Replace(plain, "true", "yes", 1),
		asUTF16(plain), plain + strings.Repeat("#", maxFileBytes-len(plain)),
	} {
		if got, err := load(t, content); err != nil || !got.Hints || got.Python != "/é/python" {
			t.Errorf("%q gave %+v, %v", content, got, err)
		}
	}
}

func asUTF16(content string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	return encoded
}

// A grant is tied to this text, so it must tell any two files apart.
func TestTheTextOfAUTF16FileIsWhatItSays(t *testing.T) {
	path := filepath.Join(t.TempDir(), ProjectFile)
	_ = os.WriteFile(path, []byte(asUTF16("python: /é")), 0o600)
	if _, shown, err := ReadFile(path); shown != "python: /é" || err != nil {
		t.Errorf("got %q, %v", shown, err)
	}
}

func TestTextStaysAsItIsSpelt(t *testing.T) {
	got, err := load(t, `
max_servers: &n 0x10
servers: {python: {settings: {level: 1.50, strict: true, since: 2024-01-31}}}
debug_targets:
  1: &base {type: python, program: a.py, args: [1.10, 007, 1e3, 2024-01-31, True, *n], env: {DEBUG: true, 404: 1_000}}
  two: {<<: *base, cwd: 3.10}`)
	const want = "16 map[level:1.5 since:2024-01-31 strict:true] [1.10 007 1e3 2024-01-31 True 0x10] map[404:1_000 DEBUG:true] 3.10 a.py"
	two := got.DebugTargets["two"]
	if read := fmt.Sprintln(
		got.MaxServers,
		got.Servers["python"].Settings,
		two.Args,
		two.Env,
		two.Cwd,
		got.DebugTargets["1"].Program,
	); read != want+"\n" {
		t.Errorf("got %s%v", read, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for content, says := range map[string]string{
		"idle_second: 60":                          `unknown key "idle_second"; did you mean idle_seconds?`,
		"servers: {python: {comand: [/a]}}":        "servers.python.comand",
		"servers: {mine: {command: [/a]}}":         "extensions, language_id and command",
		"servers: {python: {command: [pyright]}}":  "absolute path",
		"servers: {python: {extensions: [py]}}":    "dotted suffix",
		"node: node":                               "absolute path",
		"hints: maybe":                             "hints must be true or false",
		"result_style: xml":                        "compact or lsp",
		"debug_targets: {t: {type: python}}":       "either program or module",
		"adapters: {a: {command: [/a], extra: 1}}": "adapters.a.extra",
		"adapters: {a: {command: [/a], launch_arguments: {processId: 1}}}": "may not set processId",
		"- a list":                          "not a YAML mapping",
		"hints: true\nhints: false":         "already defined",
		"hints: true\n---\nwatch: x":        "more than one document",
		"servers:\n\tpython: {}":            "line 2 is indented with a tab",
		"hints:\u00a0true\nwatch: scan":     "line 1 has a no-break space",
		"hints: true\n---\n---\nwatch: x":   "more than one document",
		"\n# caf\xe9":                       "0xE9 on line 2",
		"servers: &a {b: *a}":               "aliases",
		strings.Repeat("#", maxFileBytes+1): "over the limit",

		"index_exclude: [&a " + strings.Repeat("x", 4096) + strings.Repeat(", *a", maxExpandedBytes/4096) + "]": "aliases",
	} {
		if _, err := load(t, content); !model.Is(err, model.InvalidConfig) || !strings.Contains(err.Error(), says) {
			t.Errorf("%.60q gave %v, want %q", content, err, says)
		}
	}
}

func TestAMappingsKeysAreLimited(t *testing.T) {
	content := "servers:\n"
	for i := range maxKeys {
		content += fmt.Sprintf("  s%d: {disabled: true}\n", i)
	}
	if got, err := load(t, content); len(got.Servers) != maxKeys {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := load(
		t,
		content+"  more: {disabled: true}",
	); err == nil ||
		!strings.Contains(err.Error(), "limit of 1000 keys") {
		t.Errorf("past the limit: %v", err)
	}
}

// A file is refused as invalid, or gives settings that mean the same when written out again.
func FuzzConfig(f *testing.F) {
	f.Add("servers: {a: {extensions: [.a], language_id: a, command: [/a], settings: {b: [1, .nan]}}}")
	f.Add("max_servers: &n 0\ndebug_targets:\n  a: &a {type: b, module: c, args: [*n]}\n  d: {<<: [*a]}")
	f.Fuzz(func(t *testing.T, content string) {
		got, err := load(t, content)
		if model.Is(err, model.InvalidConfig) {
			return
		} else if err != nil || got.MaxServers < 1 {
			t.Fatalf("got %+v, %v", got, err)
		}
		var layer Layer
		written, _ := json.Marshal(got)
		_ = json.Unmarshal(written, &layer.Values)
		again, err := Merge(layer)
		if rewritten, _ := json.Marshal(again); err != nil || string(rewritten) != string(written) {
			t.Fatalf("%s became %s, %v", written, rewritten, err)
		}
	})
}

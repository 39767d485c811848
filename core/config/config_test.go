package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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
	if err != nil || got.IdleSeconds != 30 || got.PostEditWaitMS != 2000 || got.Python != "/a" || len(got.Servers) != 2 || !got.AutomaticDiagnostics {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const plain = "# für mich\nhints: true\npython: /é/python\n"
	for _, content := range []string{
		plain, text.BOM + plain, strings.ReplaceAll(plain, "\n", "\r\n"), strings.TrimSpace(plain), "---\n" + plain + "---\n",
		strings.Replace(plain, "true", "True", 1), strings.Replace(plain, "true", "yes", 1),
	} {
		if got, err := load(t, content); err != nil || !got.Hints || got.Python != "/é/python" {
			t.Errorf("%q gave %+v, %v", content, got, err)
		}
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
		"- a list":                   "not a YAML mapping",
		"hints: true\nhints: false":  "already defined",
		"hints: true\n---\nwatch: x": "more than one document",
		"servers:\n\tpython: {}":     "line 2",
		strings.Repeat("#", 1<<20):   "over the limit",
	} {
		if _, err := load(t, content); !model.Is(err, model.InvalidConfig) || !strings.Contains(err.Error(), says) {
			t.Errorf("%.60q gave %v, want %q", content, err, says)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("servers: {a: {extensions: [.a], language_id: a, command: [/a], settings: {b: [1, .nan]}}}")
	f.Fuzz(func(t *testing.T, content string) {
		if got, err := load(t, content); err == nil && got.MaxServers < 1 || err != nil && !model.Is(err, model.InvalidConfig) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

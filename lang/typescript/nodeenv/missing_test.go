package nodeenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/model"
)

func TestWhatMissingTypingsAndSettingsCauseIsOneNote(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("package.json", `{"devDependencies": {"@types/node": "22", "@base/strict": "1", "own": "workspace:^"}}`)
	write("tsconfig.json", `{"extends": "./shared.json"}`)
	write("shared.json", `{"extends": "@base/strict/tsconfig.json"}`)
	var found []model.Diagnostic
	for _, message := range []string{
		"Cannot find name 'URLL'.",
		"Type 'string' is not assignable to type 'number'.",
		"Cannot find name 'URL'.",
		"Cannot find namespace 'NodeJS'.",
		"Import attributes are only supported when the '--module' option is set to 'esnext'.",
		"Property 'dir' does not exist on type '{}'.",
	} {
		found = append(found, model.Diagnostic{Message: message})
	}
	path := filepath.Join(dir, "src", "a.ts")
	kept, notes := FoldMissing(path, dir, found)
	if len(kept) != 2 || kept[0] != found[0] || kept[1] != found[1] || len(notes) != 1 ||
		!strings.Contains(notes[0], "(@base/strict, @types/node)") {
		t.Fatalf("kept %v with notes %q", kept, notes)
	}

	write("node_modules/@types/node/package.json", "{}")
	write("node_modules/@base/strict/tsconfig.json", "{}")
	if kept, notes := FoldMissing(path, dir, found); len(kept) != len(found) || notes != nil {
		t.Errorf("with all installed, kept %v with notes %q", kept, notes)
	}
}

package golang_test

import (
	"os"
	"path/filepath"
	"testing"

	"codeintel/internal/facts"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/lang/golang"
)

func TestOnlyADownloadedModuleThatRequiresTheProjectIsFollowed(t *testing.T) {
	top := t.TempDir()
	for name, content := range map[string]string{
		"app/go.mod":                       "module x.test/app\nrequire x.test/plug v1.0.0\nrequire x.test/other v1.0.0\n",
		"cache/x.test/plug@v1.0.0/go.mod":  "module x.test/plug\nrequire x.test/app v1.0.0\n",
		"cache/x.test/plug@v1.0.0/a.go":    "package plug\n",
		"cache/x.test/other@v1.0.0/go.mod": "module x.test/other\n",
		"cache/x.test/other@v1.0.0/a.go":   "package other\n",
	} {
		path := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	app := filepath.Join(top, "app")
	locate := golang.Language{}.Locator(lang.Surroundings{
		Disk:      new(lang.DiskCache).Disk(nil),
		Env:       root.Env{"GOMODCACHE=" + filepath.Join(top, "cache")},
		Owns:      func(path string) bool { return root.Under(app, path) },
		Manifests: func() []string { return []string{filepath.Join(app, "go.mod")} },
	})
	for module, want := range map[string]int{"x.test/plug": 1, "x.test/other": 0} {
		if files := locate(filepath.Join(app, "main.go"), facts.Import{Module: module}); len(files) != want {
			t.Errorf("%s leads to %v, want %d files", module, files, want)
		}
	}
}

package golang

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

const moduleFiles = `-- app/go.mod --
module example.com/app
require (
	example.com/Upper v1.0.0
	"example.com/quoted" v1.0.0
	example.com/quoted/inner v1.0.0
	example.com/local v1.0.0
	example.com/forked v1.0.0
	example.com/other v1.0.0
	example.com/lib v1.0.0
)
exclude example.com/excluded v1.0.0
replace example.com/local v1.0.0 => ../local
replace example.com/forked => example.com/fork v1.2.0
replace example.com/other v0.9.0 => ../other
-- lib/go.mod --
module example.com/lib
require example.com/Upper v1.1.0
-- cache/example.com/quoted/inner@v1.0.0/go.mod --
`

func TestWhichModulesAwaitADownload(t *testing.T) {
	for work, want := range map[string][]string{
		"": {"!upper@v1.0.0", "fork@v1.2.0", "lib@v1.0.0", "other@v1.0.0", "quoted@v1.0.0"},
		"-- go.work --\nuse ./app\nuse ./lib\nreplace example.com/forked => ./fork\n": {
			"!upper@v1.1.0", "other@v1.0.0", "quoted@v1.0.0",
		},
	} {
		dir := t.TempDir()
		files, err := txtar.FS(txtar.Parse([]byte(moduleFiles + work)))
		if err != nil {
			t.Fatal(err)
		}
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		awaited := readModules(filepath.Join(dir, "app"), root.Env{"GOMODCACHE=" + filepath.Join(dir, "cache")})
		var got []string
		for _, folder := range awaited.folders() {
			got = append(got, filepath.Base(folder))
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %q, got %v, want %v", work, got, want)
		}
		for name, explained := range map[string]bool{
			"quoted/sub": true, "quoted/inner/typo": false, "local/typo": false, "app/typo": false, "excluded": false,
		} {
			if awaited.explains(model.Diagnostic{Message: "could not import example.com/" + name + " (why)"}) != explained {
				t.Errorf("with %q, the import of %s is explained: %v", work, name, !explained)
			}
		}
	}
}

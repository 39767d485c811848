package navigate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/core/symbols"
	"codeintel/core/workspace"
	"codeintel/internal/model"
)

func TestLinesInABlindSpotAreAGap(t *testing.T) {
	for name, content := range map[string]string{
		"a.c":    "int area(void);\n#ifdef WIDE\nint x = area();\n#endif\n// area\n",
		"a.rs":   "fn area() {}\n#[cfg(windows)]\nfn x() { area() }\n// area\n",
		"A.java": "class A { int area; }\n// area\nimport static p.A.area;\n",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		w := workspaceOn(t, dir)
		declared := model.Location{Path: filepath.Join(w.Root.String(), name), Line: 1}
		gaps, err := blindSpots(t.Context(), w, symbols.Subject{Location: declared, Name: "area"}, []model.Location{declared})
		if err != nil || len(gaps) != 1 || !strings.HasSuffix(gaps[0].Reason, "(1): "+name+":3") {
			t.Errorf("%s: got %v, %v", name, gaps, err)
		}
	}
}

func workspaceOn(t *testing.T, dir string) *workspace.Workspace {
	host, err := workspace.NewHost([]string{"CODEINTEL_HOME=" + t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	c, err := host.Open(workspace.Spec{Root: dir})
	if err != nil {
		t.Fatal(err)
	}
	w, err := c.Workspace(t.Context())
	if err == nil {
		_, err = w.Sync(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

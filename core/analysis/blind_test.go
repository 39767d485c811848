package analysis

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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
		a := analyzerOn(t, dir)
		declared := model.Location{Path: filepath.Join(a.Root.String(), name), Line: 1}
		s := useSearch{Analyzer: a, subject: Subject{Location: declared, Name: "area"}, files: []string{declared.Path}}
		gaps, err := s.blindSpots(t.Context(), []model.Location{declared})
		if err != nil || len(gaps) != 1 || !strings.HasSuffix(gaps[0].Reason, "(1): "+name+":3") || gaps[0].Files[0] != name {
			t.Errorf("%s: got %v, %v", name, gaps, err)
		}
	}
}

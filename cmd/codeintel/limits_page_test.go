package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"codeintel/internal/testbed"
)

var (
	limitCell = regexp.MustCompile(`\| ([^|]+) <!-- ([^|]+) --> \|`)
	figure    = regexp.MustCompile(`(\d[\d,]*)(?: (KiB|MiB|GiB|s|minutes|hours)\b)?`)
	units     = map[string]int64{
		"":        1,
		"KiB":     1 << 10,
		"MiB":     1 << 20,
		"GiB":     1 << 30,
		"s":       1e9,
		"minutes": 60e9,
		"hours":   3600e9,
	}
	durations = strings.NewReplacer("time.Second", "1e9", "time.Minute", "60e9", "time.Hour", "3600e9")
	imported  = regexp.MustCompile(`text\.\w+`)
)

func TestTheLimitsPageMatchesTheCode(t *testing.T) {
	page, err := os.ReadFile("../../docs/gaps.md")
	testbed.Must(t, err)
	cells := limitCell.FindAllStringSubmatch(string(page), -1)
	if rows := strings.Count(string(page), "<!--") - 1; len(cells) != rows {
		t.Fatalf("read %d of %d rows", len(cells), rows)
	}
	for _, cell := range cells {
		var stated, actual []int64
		for _, match := range figure.FindAllStringSubmatch(cell[1], -1) {
			number, _ := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 64)
			stated = append(stated, number*units[match[2]])
		}
		for name := range strings.FieldsSeq(cell[2]) {
			actual = append(actual, valueOf(t, name))
		}
		if !slices.Equal(slices.Compact(stated), slices.Compact(actual)) {
			t.Errorf("docs/gaps.md says %q, but %s is %v", cell[1], cell[2], actual)
		}
	}
}

// valueOf evaluates a constant that is named as folder.name.
func valueOf(t *testing.T, name string) int64 {
	dir, short, _ := strings.Cut(name, ".")
	paths, _ := filepath.Glob("../../" + dir + "/*.go")
	written := ""
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		testbed.Must(t, err)
		for node := range ast.Preorder(file) {
			if spec, isValue := node.(*ast.ValueSpec); isValue && len(spec.Values) == len(spec.Names) {
				if i := slices.IndexFunc(spec.Names, func(n *ast.Ident) bool { return n.Name == short }); i >= 0 {
					written = types.ExprString(spec.Values[i])
				}
			}
		}
	}
	written = imported.ReplaceAllStringFunc(
		written,
		func(name string) string { return fmt.Sprint(valueOf(t, "internal/"+name)) },
	)
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, durations.Replace(written))
	if err != nil {
		t.Fatalf("docs/gaps.md names %s, which is no constant: %v", name, err)
	}
	value, _ := constant.Int64Val(constant.ToInt(result.Value))
	return value
}

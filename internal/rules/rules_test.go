package rules

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"codeintel/internal/catalog"
	"codeintel/internal/text"
)

const top = "../.."

// inSource asks about each node of the program's own source under some folders, and reports each complaint.
func inSource(t *testing.T, folders, except []string, judge func(ast.Node) string) {
	t.Helper()
	files, seen := token.NewFileSet(), 0
	for _, folder := range folders {
		err := filepath.WalkDir(filepath.Join(top, folder), func(path string, _ fs.DirEntry, err error) error {
			name, _ := filepath.Rel(top, path)
			excepted := slices.ContainsFunc(except, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
			if err != nil || excepted || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			seen++
			for node := range ast.Preorder(file) {
				if complaint := judge(node); complaint != "" {
					t.Errorf("%s:%d: %s", name, files.Position(node.Pos()).Line, complaint)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if seen == 0 {
		t.Fatal("no source was found")
	}
}

var program = strings.Fields("cmd core dap edits httpapi index internal lang lsp mcp toolchain")

// named is the source of a selector such as os.Stat, or "".
func named(node ast.Node) string {
	if selector, isSelector := node.(*ast.SelectorExpr); isSelector {
		return types.ExprString(selector)
	}
	return ""
}

func TestNoGoroutinesPanicEndsTheProcess(t *testing.T) {
	inSource(t, program, []string{"internal/safe", "internal/testbed"}, func(node ast.Node) string {
		if _, starts := node.(*ast.GoStmt); starts || strings.HasPrefix(named(node), "errgroup.") {
			return "start it through package safe"
		}
		call, isCall := node.(*ast.CallExpr)
		if isCall && named(call.Fun) == "time.AfterFunc" && !strings.HasPrefix(types.ExprString(call.Args[1]), "safe.Func(") {
			return "wrap the timer's function in safe.Func"
		}
		return ""
	})
}

func TestOnlyTheViewReadsProjectFiles(t *testing.T) {
	reads := regexp.MustCompile(`^(text\.Read(Bytes)?|os\.(Open|OpenFile|ReadFile|ReadDir|Stat|Lstat|Readlink)|` +
		`filepath\.(Walk|WalkDir|Glob))$`)
	// These read our own state, the user's config and the programs that it names, and a shadow tree.
	own := []string{"core/access", "core/config", "core/servers/shadow.go"}
	inSource(t, []string{"core"}, own, func(node ast.Node) string {
		if name := named(node); reads.MatchString(name) {
			return name + " goes round the view"
		}
		return ""
	})
}

func TestCoreNamesNoLanguageAndNoSyntaxNode(t *testing.T) {
	var languages, extensions []string
	for _, language := range catalog.Languages() {
		if language.NamedOnly {
			continue
		}
		languages = append(languages, language.Name)
		for extension, id := range language.Extensions {
			languages, extensions = append(languages, id), append(extensions, extension)
		}
	}
	identifier := regexp.MustCompile(`(?i:python|typescript|javascript|golang|django)|(Rust|Java)\b`)
	syntaxNode := regexp.MustCompile(`^[a-z_]+_(definition|declaration|statement|expression|identifier|specifier|clause)$`)
	// The config's keys python, python_fallback and node are released names.
	inSource(t, []string{"core"}, []string{"core/config"}, func(node ast.Node) string {
		if name, isName := node.(*ast.Ident); isName && identifier.MatchString(name.Name) {
			return name.Name + " names a language; ask package lang"
		}
		literal, isLiteral := node.(*ast.BasicLit)
		if !isLiteral || literal.Kind != token.STRING {
			return ""
		}
		value, _ := strconv.Unquote(literal.Value)
		switch {
		case slices.Contains(languages, value), slices.Contains(extensions, filepath.Ext(value)):
			return literal.Value + " names a language; ask package lang"
		case syntaxNode.MatchString(value) && value != "type_definition": // which is an action
			return literal.Value + " names a syntax node; that belongs in lang/NAME"
		}
		return ""
	})
}

func TestNothingSetsComplete(t *testing.T) {
	inSource(t, []string{"core", "cmd", "httpapi", "mcp"}, nil, func(node ast.Node) string {
		var targets []ast.Expr
		switch node := node.(type) {
		case *ast.AssignStmt:
			targets = node.Lhs
		case *ast.KeyValueExpr:
			targets = []ast.Expr{node.Key}
		}
		for _, target := range targets {
			if strings.HasSuffix("."+types.ExprString(target), ".Complete") {
				return "derive it with model.Conclude"
			}
		}
		return ""
	})
}

func TestEveryKindOfGapIsDocumented(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(top, "docs/gaps.md"))
	if err != nil {
		t.Fatal(err)
	}
	inSource(t, program, nil, func(node ast.Node) string {
		spec, isSpec := node.(*ast.ValueSpec)
		if !isSpec || spec.Type == nil || len(spec.Values) == 0 ||
			text.IndexWord(types.ExprString(spec.Type), "GapKind") < 0 {
			return ""
		}
		kind, _ := strconv.Unquote(types.ExprString(spec.Values[0]))
		if !strings.Contains(string(page), "`"+kind+"`") {
			return "docs/gaps.md lacks " + kind
		}
		return ""
	})
}

package intel

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"codeintel/internal/model"
)

func TestRefusedArguments(t *testing.T) {
	for given, want := range map[string]string{
		`{}`:                                      "auto requires query or symbol",
		`[]`:                                      "must be an object",
		`{"query":"  "}`:                          "auto requires query or symbol",
		`{"query":5}`:                             "query must be a string",
		`{"query":"a","limit":0}`:                 "limit must be an integer from 1 to 100",
		`{"query":"a","depth":1.5}`:               "depth must be an integer",
		`{"query":"a","depth":"NaN"}`:             "depth must be an integer",
		`{"query":"a","depth":true}`:              "depth must be an integer",
		`{"query":"a","maxChars":80001}`:          "maxChars must be an integer",
		`{"query":"a","includeBody":"yes"}`:       "includeBody must be a boolean",
		`{"query":"a","backend":"other"}`:         "backend must be one of",
		`{"operation":"impact","query":"a"}`:      "impact requires symbol",
		`{"operation":"references","query":"a"}`:  "references requires symbol",
		`{"operation":"diagnostics"}`:             "diagnostics requires relativePath",
		`{"operation":"sync","backend":"serena"}`: "use operation repair",
		`{"action":"callers","symbol":"a"}`:       "operation must be one of",
		`{"action":"sync","operation":"status"}`:  "action and operation disagree",

		`{"symbol":"` + strings.Repeat("é", 1025) + `"}`: "at most 1024 characters",
	} {
		var a Args
		if err := json.Unmarshal(
			[]byte(given),
			&a,
		); !model.Is(err, model.InvalidArgument) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", given, err, want)
		}
	}
}

func TestAcceptedArguments(t *testing.T) {
	usual := Args{
		Operation:         "auto",
		Backend:           "all",
		Freshness:         "auto",
		Limit:             20,
		Depth:             2,
		MaxChars:          24000,
		SubstringMatching: true,
	}
	for given, change := range map[string]func(*Args){
		`{"query":" a ","limit":"7","depth":0,"root":null}`:                              func(a *Args) { a.Query, a.Limit, a.Depth = "a", 7, 0 },
		`{"symbol":"a","timeoutMs":1e3}`:                                                 func(a *Args) { a.Symbol, a.SubstringMatching, a.Timeout = "a", false, time.Second },
		`{"symbol":"a","substringMatching":true}`:                                        func(a *Args) { a.Symbol = "a" },
		`{"query":"a","root":"","operation":" ","limit":"","includeBody":"","other":""}`: func(a *Args) { a.Query = "a" },
		`{"query":"a","root":"","limit":0,"maxChars":0,"timeoutMs":0}`:                   func(a *Args) { a.Query = "a" },
		`{"action":"status","operation":"auto"}`:                                         func(a *Args) { a.Operation = "status" },
		`{"action":"diagnostics","operation":"","path":"a.py"}`:                          func(a *Args) { a.Operation, a.RelativePath = "diagnostics", "a.py" },
		`{"query":"a","max_chars":5000,"line":3}`:                                        func(a *Args) { a.Query, a.MaxChars, a.Ignored = "a", 5000, `"line"` },
		`{"operation":"status","query":""}`:                                              func(a *Args) { a.Operation = "status" },
	} {
		got, want := Args{}, usual
		change(&want)
		if err := json.Unmarshal([]byte(given), &got); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", given, got, err)
		}
	}
}

func TestAutoRoutes(t *testing.T) {
	for _, c := range [][4]string{ // query, symbol, path, routes
		{"any Errors or warning in its usages", "f", "a.py", "diagnostics"},
		{"errors in USAGES", "f", "a.py", "references"},
		{"what is it used by", "f", "a.py", "references"},
		{"concrete types", "f", "a.py", "implementations"},
		{"error references", "f", "", "symbol architecture"},
		{"blastradius", "f", "", "impact symbol"},
		{"what breaks", "f", "a.py", "impact symbol"},
		{"callflow", "f", "", "architecture symbol"},
		{"tracebacks", "f", "", "symbol"},
		{"its callers", "f", "", "architecture symbol"},
		{"errors", "", "a.py", "diagnostics"},
		{"Are there any type errors in this file?", "", "a.py", "diagnostics"},
		{"check src/a.py for warnings", "", "src/a.py", "diagnostics"},
		{"where errors are logged", "", "a.py", "search"},
		{"errors", "", "", "search"},
		{"", "f", "a.py", "symbol"},
		{"data flow of a request", "", "", "architecture search"},
		{"what is affected", "", "a.py", "architecture search"},
		{"error handling", "", "a.py", "search"},
		{"이 함수의 사용처는", "f", "a.py", "references"},
		{"컴파일오류", "f", "a.py", "diagnostics"},
		{"영향범위", "f", "", "impact symbol"},
		{"인증의 호출 흐름을", "", "", "architecture search"},
	} {
		if got := strings.Join(
			route(Args{Operation: "auto", Query: c[0], Symbol: c[1], RelativePath: c[2]}),
			" ",
		); got != c[3] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

func TestRenderingKeepsWholeItemsWithinTheBudget(t *testing.T) {
	many := Evidence{Notes: []string{"incomplete: a gap"}}
	for i := range 100 {
		many.Items = append(many.Items, fmt.Sprintf("item %d %s end", i, strings.Repeat("é", 90)))
	}
	huge := Evidence{Items: []string{strings.Repeat("secret line\n", 1000)}}
	text := render([]answer{{backend: zvec, Evidence: many}, {backend: serena, Evidence: huge}}, 4000, askerLimits,
		func(s string) string { return strings.ReplaceAll(s, "secret", "***") })
	semantic, retrieval, _ := strings.Cut(text, "## Retrieval evidence")
	shown := strings.Count(retrieval, " end\n")
	if utf8.RuneCountInString(text) > 4000 || strings.Contains(text, "sec") ||
		!strings.Contains(semantic, "more characters]") ||
		shown < 10 ||
		!strings.Contains(retrieval, fmt.Sprintf(" end\n[%d of 100 items dropped", 100-shown)) ||
		!strings.Contains(retrieval, "incomplete: a gap") {
		t.Error(text)
	}
	text = render([]answer{{backend: zvec, err: model.Problemf(model.Busy, "two\n## lines")}}, 4000, askerLimits, nil)
	if text != "No backend returned evidence.\n\n## Degraded backends\n- zvec: two ## lines\n\n"+priority {
		t.Error(text)
	}
}

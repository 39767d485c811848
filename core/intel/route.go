package intel

import (
	"slices"
	"strings"

	"codeintel/index/search"
	"codeintel/internal/lazy"
)

// The backends, under the names that clients know them by.
const (
	zvec      = "zvec"      // the search index
	codegraph = "codegraph" // the call graph
	serena    = "serena"    // the language servers
)

var backendOf = map[string]string{
	"search": zvec, "architecture": codegraph, "impact": codegraph, "route": codegraph,
	"symbol": serena, "references": serena, "implementations": serena, "diagnostics": serena,
}

// cue matches whole English words, or Korean anywhere.
func cue(english, korean string) func(query string) bool {
	expression := lazy.MustCompile(
		`(?i)\b(?:` + strings.ReplaceAll(english, " ", `\s`) + `)\b|` + strings.ReplaceAll(korean, " ", `\s*`),
	)
	return func(query string) bool { return query != "" && expression.MatchString(query) }
}

var (
	asksDiagnostics     = cue(`diagnostics?|error|warning|lsp`, `진단|컴파일 오류|경고`)
	asksReferences      = cue(`references?|referencing|usages?|used +by`, `참조|사용처|어디서 쓰`)
	asksImplementations = cue(`implementations?|implements|implementors|concrete`, `구현체|구현 찾|구현 목록`)
	asksImpact          = cue(`impact|blast *radius|affected|what +breaks`, `영향 범위|어디까지 영향|깨지는`)
	asksArchitecture    = cue(
		`architecture|architectural|call *(?:flow|path)|(?:data|control) *flow|dependency|dependencies|depends|`+
			`blast *radius|trace|reach(?:es)?|callers?|callees?|impact`,
		`아키텍처|호출 흐름|호출 경로|의존|영향 범위|데이터 흐름|트레이스|콜러|콜리`)
)

var isRequest = lazy.MustCompile(`^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) +(/|https?://)\S*$`)

var (
	findingWords = strings.Fields("errors warnings diagnostics")
	fillerWords  = strings.Fields("all and any are check compile compiler file find folder for get in lint list me of " +
		"or show syntax the there this type what")
)

// asksOnlyForFindings holds for a query that asks what is wrong in a path, and says nothing else.
func asksOnlyForFindings(query, path string) bool {
	asks := false
	for word := range strings.FieldsSeq(strings.TrimRight(query, "?.!")) {
		folded := strings.ToLower(word)
		switch {
		case slices.Contains(findingWords, folded):
			asks = true
		case word != path && !slices.Contains(fillerWords, folded):
			return false
		}
	}
	return asks && path != ""
}

// route lists the operations that answer a call: the one asked for, or at most two for auto.
func route(a Args) []string {
	query, named, located := a.Query, a.Symbol != "", a.Symbol != "" && a.RelativePath != ""
	switch {
	case a.Operation != "auto":
		return []string{a.Operation}
	case !named && search.IsReport(query): // whose words are no cues
		return []string{"search"}
	case !named && isRequest.MatchString(query):
		return []string{"route", "search"}
	case located && asksDiagnostics(query), !named && asksOnlyForFindings(query, a.RelativePath):
		return []string{"diagnostics"}
	case located && asksReferences(query):
		return []string{"references"}
	case located && asksImplementations(query):
		return []string{"implementations"}
	case named && (asksReferences(query) || asksImplementations(query)):
		return []string{"symbol", "architecture"}
	case named && asksImpact(query):
		return []string{"impact", "symbol"}
	case named && asksArchitecture(query):
		return []string{"architecture", "symbol"}
	case named:
		return []string{"symbol"}
	case asksArchitecture(query) || asksReferences(query) || asksImplementations(query) || asksImpact(query):
		return []string{"architecture", "search"}
	}
	return []string{"search"}
}

package syntax

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"codeintel/internal/facts"
)

//go:embed queries/*.scm
var queryFiles embed.FS

// grammars gives each language its parser and its query files. An earlier
// file's rules take precedence.
var grammars = map[string]struct {
	get     func() *sitter.Language
	queries string
}{
	"python":     {python.GetLanguage, "python"},
	"typescript": {typescript.GetLanguage, "typescript assertion ecmascript"},
	"tsx":        {tsx.GetLanguage, "typescript jsx ecmascript"},
	"javascript": {javascript.GetLanguage, "javascript jsx ecmascript"},
	"go":         {golang.GetLanguage, "go"},
	"rust":       {rust.GetLanguage, "rust"},
	"java":       {java.GetLanguage, "java"},
	"csharp":     {csharp.GetLanguage, "csharp"},
	"c":          {c.GetLanguage, "c"},
	"cpp":        {cpp.GetLanguage, "cpp c"},
	"ruby":       {ruby.GetLanguage, "ruby"},
	"php":        {php.GetLanguage, "php"},
	"kotlin":     {kotlin.GetLanguage, "kotlin"},
	"swift":      {swift.GetLanguage, "swift"},
	"bash":       {bash.GetLanguage, "bash"},
}

// variants lists what may follow each verb of a query. queries/README.md
// explains them.
var variants = map[string]string{
	"def":     strings.Join(facts.KindNames[:], " "),
	"scope":   "block function",
	"mark":    strings.Join(markNames, " "),
	"bind":    "value element parameter alias field self class generic injected",
	"import":  "name default all head last path prefix",
	"export":  "name default module all from",
	"declare": "base params return package route entry key call decorator spread",
	"expr":    "name member call new same instance element collection tuple either returning self super builtin nothing unknown import path",
	"type":    "same collection tuple either returning value self builtin nothing unknown quoted",
	"target":  "name same opaque parts member element",
}

// A language is a grammar with its compiled rules and options.
type language struct {
	grammar                                                   grammar
	markers, openers, statements, expressions, types, targets ruleTable
	builtins                                                  map[string]bool
	// unparsable finds newer syntax that the grammar lacks. In a file that does
	// not parse, its groups are blanked for a second try.
	unparsable *regexp.Regexp
	// classScope is how a class body's names are seen: "lexical" from the body
	// itself, "implicit" from its methods as well, and otherwise not at all.
	classScope string
	// hoists: a local is in scope before its declaration. rebinds: each
	// assignment gives a local a new type. mixins: a module is like a class.
	hoists, rebinds, mixins bool
}

// loaded belongs to the one goroutine of a worker.
var loaded = map[string]*language{}

func loadLanguage(name string) (*language, error) {
	if l := loaded[name]; l != nil {
		return l, nil
	}
	var source []byte
	for _, file := range strings.Fields(grammars[name].queries) {
		part, err := queryFiles.ReadFile("queries/" + file + ".scm")
		if err != nil {
			return nil, err
		}
		source = append(source, part...)
	}
	l := &language{grammar: grammarOf(grammars[name].get()), builtins: map[string]bool{}}
	rules, options, err := parseQueries(l.grammar, string(source))
	if err != nil {
		return nil, fmt.Errorf("%s queries: %w", name, err)
	}
	tables := map[string]*ruleTable{"mark": &l.markers, "def": &l.openers, "scope": &l.openers,
		"expr": &l.expressions, "type": &l.types, "target": &l.targets}
	for _, r := range rules {
		if !slices.Contains(strings.Fields(variants[r.verb]), r.variant) {
			return nil, fmt.Errorf("%s queries: unknown action @%s.%s", name, r.verb, r.variant)
		}
		table := tables[r.verb]
		if table == nil {
			table = &l.statements
		}
		table.add(r, r.pattern)
	}
	for _, builtin := range options["builtins"] {
		l.builtins[builtin] = true
	}
	l.classScope = strings.Join(options["class-scope"], "")
	l.hoists, l.rebinds, l.mixins = options["hoists"] != nil, options["rebinds"] != nil, options["mixins"] != nil
	if newer := options["unparsable"]; newer != nil {
		if l.unparsable, err = regexp.Compile(strings.Join(newer, "|")); err != nil {
			return nil, err
		}
	}
	loaded[name] = l
	return l, nil
}

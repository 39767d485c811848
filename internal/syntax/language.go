package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"codeintel"
	"codeintel/internal/facts"
)

// variants lists what may follow each verb of a query. README.md explains them.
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

func loadLanguage(name string, queries []string) (*language, error) {
	if l := loaded[name]; l != nil {
		return l, nil
	}
	var source []byte
	for _, file := range queries {
		part, err := codeintel.LanguageFiles.ReadFile("lang/" + file)
		if err != nil {
			return nil, err
		}
		source = append(source, part...)
	}
	l := &language{grammar: grammarOf(parsers[name]()), builtins: map[string]bool{}}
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

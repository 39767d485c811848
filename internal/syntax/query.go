package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The query files use tree-sitter's notation, but are compiled and matched
// here: its own compiler takes up to seconds per language, in every worker.

// slot is a capture with a fixed meaning. Any other capture names an action.
type slot uint8

const (
	subjectSlot slot = iota // the node that carries the action
	nameSlot
	xSlot
	ySlot
	typeSlot
	valueSlot
	ownerSlot
	moduleSlot
	aliasSlot
	argsSlot
	functionSlot
	withinSlot
	pathSlot
	testSlot // @_a and @_b serve predicates only
	secondTestSlot
	slotCount
)

var slotNames = []string{"", "name", "x", "y", "type", "value", "owner", "module", "alias",
	"args", "function", "within", "path", "_a", "_b"}

// captures holds the node for each slot, or 0.
type captures [slotCount]nodeID

type pattern struct {
	symbol, field uint16 // 0 matches any
	named         bool
	choices       []*pattern
	children      []*pattern
	without       []uint16 // fields that must be absent
	slots         []slot
	optional      bool
	adjacent      bool // no significant sibling lies between this and the one before
	last          bool // none follows it
}

type predicate struct {
	slot   slot
	negate bool
	test   func(string) bool
}

// A rule is a pattern and what to do for its matches, such as def.class.
type rule struct {
	pattern       *pattern
	predicates    []predicate
	verb, variant string
}

type queryParser struct {
	grammar grammar
	tokens  []string
	rule    *rule
	err     error
}

// parseQueries reads rules, and options written as (#set! key value…).
func parseQueries(g grammar, source string) (rules []*rule, options map[string][]string, err error) {
	p := &queryParser{grammar: g, tokens: tokenize(source)}
	options = map[string][]string{}
	for len(p.tokens) > 0 && p.err == nil {
		if p.accept("(", "#set!") {
			key := p.next()
			options[key] = append(p.arguments(), options[key]...)
			continue
		}
		p.rule = &rule{}
		p.rule.pattern = p.pattern()
		if p.rule.verb == "" {
			p.fail("a pattern has no action")
		}
		rules = append(rules, p.rule)
	}
	return rules, options, p.err
}

func tokenize(source string) (tokens []string) {
	for source != "" {
		length := 1
		switch source[0] {
		case ' ', '\n', '\r', '\t':
			source = source[1:]
			continue
		case ';':
			_, source, _ = strings.Cut(source, "\n")
			continue
		case '"', '`':
			length = strings.IndexByte(source[1:], source[0]) + 2
		case '(', ')', '[', ']', '?':
		default:
			length = strings.IndexAny(source, " \r\n\t()[]")
			if length < 0 {
				length = len(source)
			}
		}
		tokens, source = append(tokens, source[:length]), source[length:]
	}
	return tokens
}

func (p *queryParser) fail(format string, args ...any) {
	if p.err == nil {
		next := strings.Join(p.tokens[:min(12, len(p.tokens))], " ")
		p.err = fmt.Errorf("%s, before %s", fmt.Sprintf(format, args...), next)
	}
	p.tokens = nil
}

func (p *queryParser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[ahead]
}

func (p *queryParser) next() string {
	token := p.peek(0)
	if token == "" {
		p.fail("unexpected end")
		return ")"
	}
	p.tokens = p.tokens[1:]
	return token
}

func (p *queryParser) accept(tokens ...string) bool {
	if len(p.tokens) < len(tokens) || !slices.Equal(p.tokens[:len(tokens)], tokens) {
		return false
	}
	p.tokens = p.tokens[len(tokens):]
	return true
}

func (p *queryParser) arguments() []string {
	values := []string{}
	for token := p.next(); token != ")"; token = p.next() {
		if len(token) > 1 && (token[0] == '"' || token[0] == '`') {
			token = token[1 : len(token)-1]
		}
		values = append(values, token)
	}
	return values
}

func (p *queryParser) known(name string, id uint16) uint16 {
	if id == 0 {
		p.fail("the grammar has no %q", name)
	}
	return id
}

func (p *queryParser) pattern() *pattern {
	pat := &pattern{}
	token := p.next()
	if field, ok := strings.CutSuffix(token, ":"); ok {
		pat.field, token = p.known(field, p.grammar.field(field)), p.next()
	}
	switch {
	case token == "[":
		for p.err == nil && !p.accept("]") {
			pat.choices = append(pat.choices, p.pattern())
		}
	case token == "(":
		pat.named = true
		if name := p.next(); name != "_" {
			pat.symbol = p.known(name, p.grammar.symbol(name, true))
		}
		p.children(pat)
	case token[0] == '"':
		pat.symbol = p.known(token, p.grammar.symbol(strings.Trim(token, `"`), false))
	case token != "_":
		p.fail("unexpected %q", token)
	}
	pat.optional = p.accept("?")
	for strings.HasPrefix(p.peek(0), "@") {
		name := p.next()[1:]
		i := slices.Index(slotNames, name)
		if i < 0 {
			i = int(subjectSlot)
			p.rule.verb, p.rule.variant, _ = strings.Cut(name, ".")
		}
		pat.slots = append(pat.slots, slot(i))
	}
	return pat
}

func (p *queryParser) children(parent *pattern) {
	anchored := false
	for p.err == nil && !p.accept(")") {
		switch {
		case p.accept("."):
			anchored = true
		case strings.HasPrefix(p.peek(0), "!"):
			field := p.next()[1:]
			parent.without = append(parent.without, p.known(field, p.grammar.field(field)))
		case strings.HasPrefix(p.peek(1), "#") && p.accept("("):
			p.predicate()
		default:
			child := p.pattern()
			child.adjacent, anchored = anchored, false
			parent.children = append(parent.children, child)
		}
	}
	if anchored && len(parent.children) > 0 {
		parent.children[len(parent.children)-1].last = true
	}
}

func (p *queryParser) predicate() {
	name, negate := strings.CutPrefix(p.next()[1:], "not-")
	index := slices.Index(slotNames, strings.TrimPrefix(p.next(), "@"))
	values := p.arguments()
	test := func(s string) bool { return slices.Contains(values, s) }
	switch {
	case index <= 0 || len(values) == 0:
		p.fail("#%s needs a capture and a value", name)
	case name == "contains?":
		test = func(s string) bool { return containsAny(s, values) }
	case name == "match?":
		expression, err := regexp.Compile(values[0])
		if err != nil {
			p.fail("%v", err)
		}
		test = expression.MatchString
	case name != "eq?" && name != "any-of?":
		p.fail("unknown predicate #%s", name)
	}
	p.rule.predicates = append(p.rule.predicates, predicate{slot(index), negate, test})
}

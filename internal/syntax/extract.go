package syntax

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"codeintel/internal/facts"
)

// A mark is a property of one node. Queries set those that have a name.
type mark uint32

const (
	markWrapper   mark = 1 << iota // belongs to the extent of the definition inside it
	markExported                   // on a definition or its wrapper, as are the next four
	markGetter                     //
	markBodiless                   //
	markTested                     //
	markAutomatic                  //
	markLeading                    // belongs to the definition that follows, like a comment
	markOpen                       // opens no scope, though its kind of node does
	markUnbound                    // a function with a receiver of its own
	markSealed                     // other files cannot depend on what is inside
	markLeak                       // but on this they can, so nothing around it is sealed
	markIgnored                    // nothing in it is a reference
	markBranch                     // runs only sometimes
	markBinder                     // names what is being declared
	markBase                       // a base type, which is looked up outside its class
	markArguments                  // the list of a call's arguments
	markReferred                   // a reference to it has been recorded
	markEvaluated                  // its expression is known
)

var markNames = []string{"wrapper", "exported", "getter", "bodiless", "tested", "automatic", "leading",
	"open", "unbound", "sealed", "leak", "ignored", "branch"}

// note is what is known about one node.
type note struct {
	scope int32
	from  facts.DefID
	expr  facts.ExprID
	marks mark
}

// An extractor makes the facts of one file in two passes: declare finds scopes
// and what they bind, and refer then evaluates every use.
type extractor struct {
	tree
	*language
	file       *facts.File
	notes      []note
	lineStarts []uint32

	scopes   []scope
	bindings map[scopedName]*binding
	defs     []declaration // beside file.Defs
	leading  []nodeID
	prefixes []prefix
	deferred []func() // what has to wait until every name is bound
	buffer   []captures

	routeMatches []routeMatch
	assignments  []assignment

	names   map[string]int32
	exprs   map[facts.Expr]facts.ExprID
	imports map[facts.Import]int32
	refs    map[refKey]bool
	hints   map[facts.Hint]bool
}

// extract must run in a worker only: it calls the native parser.
func extract(r request, content []byte) *facts.File {
	source := unixBreaks(string(content))
	l, err := loadLanguage(r.Parser, r.Queries)
	if err != nil {
		panic(err) // the queries are embedded, and a test compiles them all
	}
	parsed, mended := l.grammar.parse(source), false
	if parsed.broken && l.unparsable != nil && l.unparsable.MatchString(source) {
		parsed, mended = l.grammar.parse(blankGroups(l.unparsable, source)), true
	}
	e := &extractor{
		tree:       parsed,
		language:   l,
		file:       &facts.File{Language: r.Language, Exprs: []facts.Expr{{}}},
		notes:      make([]note, len(parsed.nodes)),
		lineStarts: lineStarts(source),
		bindings:   make(map[scopedName]*binding, len(source)/128),
		names:      make(map[string]int32, len(source)/256),
		exprs:      make(map[facts.Expr]facts.ExprID, len(source)/64),
		imports:    map[facts.Import]int32{},
		refs:       make(map[refKey]bool, len(source)/64),
		hints:      map[facts.Hint]bool{},
	}
	e.declare()
	e.typeDefinitions()
	for _, finish := range e.deferred {
		finish()
	}
	e.declareRoutes()
	e.refer()
	e.compact()
	e.file.Broken = e.broken
	// A component offers more than its scripts, and mending hides a part of the text.
	if r.Parser == r.Language && !mended {
		e.file.Surface = e.surface()
	}
	return e.file
}

func lineStarts(source string) []uint32 {
	starts := []uint32{0}
	for at := 0; ; {
		next := strings.IndexByte(source[at:], '\n')
		if next < 0 {
			return starts
		}
		at += next + 1
		starts = append(starts, uint32(at))
	}
}

// blankGroups puts spaces in place of what the expression's groups match.
func blankGroups(expression *regexp.Regexp, source string) string {
	out := []byte(source)
	for _, match := range expression.FindAllStringSubmatchIndex(source, -1) {
		for group := range slices.Chunk(match[2:], 2) {
			for i := group[0]; i < group[1]; i++ {
				out[i] = ' '
			}
		}
	}
	return string(out)
}

// unixBreaks turns each carriage return that alone ends a line into a line feed.
func unixBreaks(source string) string {
	if strings.Count(source, "\r") == strings.Count(source, "\r\n") {
		return source
	}
	out := []byte(source)
	for i, b := range out {
		if b == '\r' && (i+1 == len(out) || out[i+1] != '\n') {
			out[i] = '\n'
		}
	}
	return string(out)
}

func (e *extractor) line(offset uint32) uint32 {
	return uint32(sort.Search(len(e.lineStarts), func(i int) bool { return e.lineStarts[i] > offset }))
}

func (e *extractor) marked(n nodeID, m mark) bool { return e.notes[n].marks&m != 0 }

// literal is a node's text without the quotes around it.
func (e *extractor) literal(n nodeID) string {
	s := e.text(n)
	if s != "" && strings.IndexByte("\"'`<", s[0]) >= 0 && len(s) > 1 {
		return s[1 : len(s)-1]
	}
	return s
}

func (e *extractor) nameID(name string) int32 {
	id, ok := e.names[name]
	if !ok {
		id = int32(len(e.file.Names))
		e.names[name], e.file.Names = id, append(e.file.Names, name)
	}
	return id
}

// compact drops the expressions that nothing kept refers to.
func (e *extractor) compact() {
	f := e.file
	var roots []*facts.ExprID
	for i := range f.Defs {
		roots = append(roots, &f.Defs[i].Type)
		for j := range f.Defs[i].Bases {
			roots = append(roots, &f.Defs[i].Bases[j])
		}
	}
	for i := range f.Exports {
		roots = append(roots, &f.Exports[i].Value)
	}
	roots = append(roots, f.RouteExprs()...)
	roots = slices.Grow(roots, len(f.Refs))
	for i := range f.Refs {
		roots = append(roots, &f.Refs[i].Expr)
	}
	moved := make([]facts.ExprID, len(f.Exprs))
	for _, root := range roots {
		*root = max(*root, 0)
		moved[*root] = 1
	}
	binary := func(x facts.Expr) bool { return x.Op == facts.Either || x.Op == facts.Tuple }
	for i := len(f.Exprs) - 1; i > 0; i-- {
		if x := f.Exprs[i]; moved[i] != 0 {
			moved[x.X] = 1
			if binary(x) {
				moved[x.N] = 1
			}
		}
	}
	kept := f.Exprs[:1]
	moved[0] = 0
	for i, x := range f.Exprs {
		if moved[i] == 0 {
			continue
		}
		x.X = moved[x.X]
		if binary(x) {
			x.N = int32(moved[x.N])
		}
		moved[i], kept = facts.ExprID(len(kept)), append(kept, x)
	}
	f.Exprs = kept
	for _, root := range roots {
		*root = moved[*root]
	}
}

package lang

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// UseRules are what a language must tell for every occurrence of a name to be accounted for.
type UseRules struct {
	// IsScript, if set, reports whether all files can use what a file declares for itself.
	IsScript func(tree *syntax.Node) bool
	// Name completes the occurrence of an identifier. It comes with what the tokens around it show:
	// the form Member after a dot or an arrow, Qualified after two colons, and Called before a parenthesis.
	Name func(n *syntax.Node, o *Occurrence)
	// Node records what any other node adds: a function, a class, the names in a string.
	Node func(n *syntax.Node, t *Occurrences)
	// Sites, if set, lists the places at which syntax calls a member without naming it.
	Sites func(tree *syntax.Node) []Site
	// Prefixes, if set, lists the beginnings from which code may compute a name.
	Prefixes func(name string) []string
	// Describes, if set, reports whether a file only has the types of code that lies elsewhere.
	Describes func(path string) bool
	// Prefers, if set, reports whether a file that imports some modules gets file a, where the server
	// may take the same import for b.
	Prefers func(exists func(path string) bool, importer string, modules []string, a, b string) bool
	// CanName, if set, is false for a file whose code cannot spell a name that another declares.
	CanName func(user, declaring, name string) bool
	// Flows, if set, tells where values come from, for those that a framework hands to a function.
	Flows func(tree *syntax.Node) *Flows
	// Templates, if set, finds the markup that the server takes for text.
	Templates *Templates

	// Heading, if set, matches the text before the name of a base. It may match more.
	Heading *lazy.Regexp
	// Reflects, if set, matches a file that looks up a member by a name which it computes.
	Reflects *lazy.Regexp
	// Conditional, if set, matches a file of which the build may leave parts out.
	Conditional *lazy.Regexp
	// BareMembers: a member can be used by its name alone.
	BareMembers bool
	// Overloads: members of one name and class are different things.
	Overloads bool
	// DuckTyped: an object can stand in for one of any class whose members it has.
	DuckTyped bool
	// Typed: in a file that parses, a name for which the server has no definition is a library's.
	Typed bool
	// Exhaustive: in a file that parses, the server's references are all the uses under that name,
	// but for those in strings and through some interfaces.
	Exhaustive bool
}

// Templates tells of markup in strings, which Occurrences lists, and in documents.
type Templates struct {
	// Clue matches every file that has such a string.
	Clue *lazy.Regexp
	// Respelt is another way in which markup may spell a name, or "".
	Respelt func(name string) string
	// MayBePage goes by a document's name. PageCode gives the start and end of each piece of its code.
	MayBePage func(path string) bool
	PageCode  func(path, content string) [][]int
}

// Site is an operand on which syntax calls a member without naming it.
type Site struct {
	// Span is the operand's last name. With Opaque it has none, and this is all of it.
	Span
	Opaque bool
	// Result: the operand is what a call of that name gives. Self: it is the class around it, or its object.
	Result, Self bool
	// Triggers are the members that may be called on it. A language whose sites only construct gives none.
	Triggers []string
}

// IsTriggeredAt reports whether a site may call the declaration.
func (i Implicit) IsTriggeredAt(site Site) bool {
	return len(site.Triggers) == 0 || slices.Contains(site.Triggers, i.Trigger)
}

// Uses is the part of a language whose uses are accounted for.
type Uses interface{ UseRules() *UseRules }

// UseRulesOf gives the rules of a file's language, or nil. Without them the server's list is the answer.
func UseRulesOf(path string) *UseRules {
	if part, found := partFor[Uses](path); found {
		return part.UseRules()
	}
	return nil
}

// Exports is what a file's way of exporting means for a search for the uses of its names.
type Exports struct {
	// HasDefault: importers can give something of the file any name, so they need only spell the module's.
	// Default is that thing's own name, if it has one.
	HasDefault bool
	Default    string
}

// Modules is the part of a language in which a file can use a name that it does not spell.
type Modules interface {
	Exports(ctx context.Context, f SourceFile) (Exports, error)
}

// ModulesOf returns that part of a file's language.
func ModulesOf(path string) (Modules, bool) { return partFor[Modules](path) }

// Occurrences reads a file of the rules' language. Callers must not change the result.
func (r *UseRules) Occurrences(ctx context.Context, f SourceFile) (*Occurrences, error) {
	return FromTree(ctx, f, "occurrences", func(tree *syntax.Node) *Occurrences {
		t := &Occurrences{Implicit: map[model.Offset]Implicit{}, details: map[model.Offset]Detail{}}
		reader := occurrenceReader{rules: r, table: t, content: f.Text.String()}
		reader.isScript = r.IsScript != nil && r.IsScript(tree)
		reader.visit(tree)
		slices.SortStableFunc(t.entries, func(a, b packedOccurrence) int { return cmp.Compare(a.start, b.start) })
		t.entries = slices.Clone(t.entries)
		reader.markUnparsed()
		return t
	})
}

// SitesIn lists those of a file's Sites that keep accepts.
func (r *UseRules) SitesIn(ctx context.Context, f SourceFile, keep func(Site) bool) (kept []Site, err error) {
	if r.Sites == nil {
		return nil, nil
	}
	sites, err := FromTree(ctx, f, "sites", r.Sites)
	for _, site := range sites {
		if keep(site) {
			kept = append(kept, site)
		}
	}
	return kept, err
}

type occurrenceReader struct {
	rules    *UseRules
	table    *Occurrences
	content  string
	isScript bool
	// previous is the last token, and errors are the spans that did not parse.
	previous string
	errors   []Span
}

func (r *occurrenceReader) visit(n *syntax.Node) {
	isLeaf := len(n.Children) == 0
	if n.Type == "ERROR" || isLeaf && n.Start == n.End && n.Parent != nil && n.Type != "block" {
		r.errors = append(r.errors, SpanOf(n))
	}
	if isLeaf && n.Start < n.End && strings.Contains(n.Type, "identifier") {
		o := ByTokens(SpanOf(n), r.previous, r.content[n.End:])
		r.rules.Name(n, &o)
		if r.isScript && o.Declares == InFile {
			o.Declares = InProject
		}
		if o.OnlyDeclares() {
			o.Marks &^= Called
		}
		r.table.Add(o)
	} else {
		r.rules.Node(n, r.table)
	}
	if isLeaf && !strings.Contains(n.Type, "comment") {
		r.previous = n.Text()
	}
	for _, child := range n.Children {
		r.visit(child)
	}
}

// markUnparsed marks the whole lines of each error, since a server may give up on more than the parser does.
func (r *occurrenceReader) markUnparsed() {
	r.table.Broken = len(r.errors) > 0
	markedTo := model.Offset(-1)
	for _, span := range r.errors {
		if span.End <= markedTo {
			continue
		}
		lineStart := strings.LastIndexAny(r.content[:span.Start], "\r\n") + 1
		rest := strings.IndexAny(r.content[span.End:], "\r\n")
		if rest < 0 {
			rest = len(r.content) - int(span.End)
		}
		first, _ := r.table.search(model.Offset(lineStart))
		markedTo = span.End + model.Offset(rest)
		last, _ := r.table.search(markedTo)
		for i := first; i < last; i++ {
			r.table.entries[i].marks |= Unparsed
		}
	}
}

// ByTokens describes a name by the text before and after it, which holds in code that has no tree too.
func ByTokens(name Span, before, after string) Occurrence {
	o := Occurrence{Start: name.Start, End: name.End}
	switch {
	case strings.HasSuffix(before, "::"):
		o.Form = Qualified
	case strings.HasSuffix(before, ".") && !strings.HasSuffix(before, ".."), strings.HasSuffix(before, "->"):
		o.Form = Member
	}
	o.Mark(Called, strings.HasPrefix(strings.TrimLeft(after, " \t"), "("))
	return o
}

// SpanOf is the span of a node.
func SpanOf(n *syntax.Node) Span { return Span{n.Start, n.End} }

// AliasTo makes a name, if there is one, another name for what the occurrence means.
func (o *Occurrence) AliasTo(name *syntax.Node) {
	if name != nil {
		o.Marks |= Aliased
		o.Alias = name.Start
	}
}

// AddFunction records a function from its parameters on, so that its own name lies outside.
func (t *Occurrences) AddFunction(function, parameters *syntax.Node) {
	t.Functions = append(t.Functions, Span{cmp.Or(parameters, function).Start, function.End})
}

// AddClass records a class. Its name, and any of the names of its bases and members, may be nil.
func (t *Occurrences) AddClass(class, name *syntax.Node, bases, members []*syntax.Node) *Class {
	c := Class{Span: SpanOf(class), Name: strings.Clone(name.Text()), NameAt: cmp.Or(name, class).Start}
	for _, base := range bases {
		if base != nil {
			c.Bases = append(c.Bases, base.Start)
		}
	}
	for _, member := range members {
		if member != nil {
			c.Members = append(c.Members, strings.Clone(member.Text()))
		}
	}
	t.Classes = append(t.Classes, c)
	return &t.Classes[len(t.Classes)-1]
}

// WordsOf lists the spans of the words in a node's text.
func WordsOf(n *syntax.Node) (words []Span) {
	content, from := n.Text(), 0
	for word := range text.Words(content) {
		from += strings.Index(content[from:], word)
		start := n.Start + model.Offset(from)
		words = append(words, Span{start, start + model.Offset(len(word))})
		from += len(word)
	}
	return words
}

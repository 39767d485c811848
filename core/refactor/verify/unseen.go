package verify

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
)

// checkRemainingUses sorts the places that keep the old name: those that provably mean
// something else are left out, prose is a mention, and the rest are risks.
func (n *naming) checkRemainingUses() {
	used := map[Site]bool{} // declarations that some other place is known to mean
	for site, meaning := range n.meanings {
		for _, declaration := range meaning {
			used[declaration] = used[declaration] || declaration != site
		}
	}
	open := n.kind != names.Parameter || n.takesUnseenArguments()
	for _, use := range n.old {
		if n.touched(siteOf(use)) {
			continue
		}
		var kind Kind
		var why string
		switch {
		case n.inCode(use):
			kind, why = n.judgeCode(use, used[siteOf(use)], open)
		case n.kind >= names.Global || n.kind == names.Parameter && open || use.Role == names.Quoted && !n.declarations[0].IsData():
			kind, why = n.judgeText(use)
		}
		// Prose far from a local, or with a common word, is rarely about the subject.
		if kind == "" && !n.inCode(use) && (n.inScope(use) || n.kind >= names.Global && (isDistinctive(n.Old) || looksLikeCode(use))) {
			kind, why = Mention, "text that names it"
		}
		if kind != "" {
			n.offer(kind, use, n.replacement(use), why)
		}
	}
}

func (n *naming) judgeCode(use names.Use, used, open bool) (Kind, string) {
	elsewhere := slices.DeleteFunc(slices.Clone(n.meanings[siteOf(use)]), func(site Site) bool { return site == siteOf(use) })
	if slices.ContainsFunc(elsewhere, n.touched) && !use.IsShorthand() {
		return "", "" // the check of meaning has seen to it
	}
	if n.kind == names.Member {
		if kind, why := n.judgeNamesake(use, elsewhere, used); kind != "" || use.Role == names.Declared || use.Role == names.Key {
			return kind, why
		}
	}
	switch {
	case slices.ContainsFunc(elsewhere, n.isBuiltCopy):
		return Unscanned, "this means a built or installed copy, which will have the new name once it is made again"
	case len(elsewhere) > 0:
	case use.Role == names.Access && n.kind == names.Global && slices.Contains([]string{"self", "cls", "this"}, use.Node.Up().Child("object").Text()):
	case use.Role == names.Access && n.kind >= names.Global:
		return Unresolved, "the server cannot tell what this object is, so this may be the same " + n.Old
	case use.Role == names.Keyword && n.kind == names.Member && n.declarations[0].IsData() && n.declarations[0].Node.Field != "attribute",
		use.Role == names.Keyword && n.kind == names.Parameter && (open || names.LastName(use.Call()).Text() == n.calledAs()):
		return Unresolved, "the server cannot tell where this argument ends up"
	case n.kind == names.Global && (use.Role == names.Imported || use.Role == names.Variable && len(n.meanings[siteOf(use)]) == 0):
		return Unresolved, "the server cannot tell where this " + n.Old + " comes from"
	}
	return "", ""
}

// isBuiltCopy reports whether a declaration may have been generated from the subject's.
func (n *naming) isBuiltCopy(site Site) bool {
	source := n.declarations[0].File.Path
	if n.language == names.Python {
		_, installed, found := strings.Cut(site.Path, "-packages/")
		return found && strings.HasSuffix(source, "/"+installed)
	}
	home, _ := root.Nearest(source, n.root.String(), "package.json")
	other, _ := root.Nearest(site.Path, n.root.String(), "package.json")
	return n.root.Owns(site.Path) && home == other && builtFolder.MatchString(n.root.Rel(site.Path)) && !builtFolder.MatchString(n.root.Rel(source))
}

var builtFolder = regexp.MustCompile(`(^|/)(dist|build|out)/|\.d\.[cm]?ts$`)

var standIn = regexp.MustCompile(`(?i)test|spec|mock|fake|stub|dummy`)

// isOptional reports whether an object may lack the subject, so that a missed rename is no error.
func (n *naming) isOptional() bool {
	return slices.ContainsFunc(n.declarations, func(d names.Declaration) bool {
		return d.IsOptional() || d.Owner != nil && strings.Contains(d.File.Text.String(), "Partial<"+d.Owner.Child("name").Text()+">")
	})
}

// judgeNamesake weighs another member of the same name, which no declared relation ties to the subject.
func (n *naming) judgeNamesake(use names.Use, elsewhere []Site, used bool) (Kind, string) {
	optional := n.isOptional()
	switch use.Role {
	case names.Key:
		typed := slices.ContainsFunc(elsewhere, func(site Site) bool {
			declaration, ours := n.useAt(site)
			return !ours || declaration.Role == names.Declared
		})
		if !typed && (optional || !used) {
			return Unresolved, "this object has no declared type, and may be used as one that has the renamed member"
		}
	case names.Declared:
		owner := use.Declaration().Owner
		switch {
		case names.IsProtocol(owner) || slices.ContainsFunc(n.declarations, func(d names.Declaration) bool { return names.IsProtocol(d.Owner) }):
			return Lookalike, "a protocol is matched by the names of its members, and this one keeps the old name"
		case optional || use.IsOptional():
			return Lookalike, "if one of these types is used as the other, the optional member would silently go missing"
		case !used && standIn.MatchString(n.root.Rel(use.File.Path)+owner.Child("name").Text()):
			return Lookalike, "nothing is known to use this member, so it may stand in for the renamed one"
		}
	}
	return "", ""
}

var (
	testTitles   = []string{"describe", "it", "test", "suite", "bench", "skip", "only", "todo"}
	dottedBefore = regexp.MustCompile(`[\w)\]}>][.:]$`)
	templateOpen = regexp.MustCompile(`\{[{%][^}]*$|\$\{[^}]*$|\{[\w.]+\.$`)
	keyBefore    = regexp.MustCompile(`^[\s\-]*$`)
	keyAfter     = regexp.MustCompile(`^\s*[:=]`)
	commentLine  = regexp.MustCompile(`^\s*(#|//|;)|^exports\[`)
	// An option, or a variable of a route.
	namesArgument   = regexp.MustCompile(`["']--$|/<(\w+:)?$|/\{$`)
	namespaceBefore = regexp.MustCompile(`__dict__|\b(globals|vars|locals|type)\(`)
	innerCapital    = regexp.MustCompile(`\p{Ll}\p{Lu}`)
)

// isDistinctive reports whether a name is unlikely to be a word of ordinary text.
func isDistinctive(name string) bool {
	return strings.Contains(name, "_") || innerCapital.MatchString(name)
}

func looksLikeCode(use names.Use) bool {
	before, after := use.Around()
	return dottedBefore.MatchString(before) || strings.HasPrefix(after, "(") || strings.HasSuffix(before, "`")
}

// judgeText weighs the old name in a string, or in a file of another kind.
func (n *naming) judgeText(use names.Use) (Kind, string) {
	before, after := use.Around()
	first := n.declarations[0]
	callee := ""
	if use.Node != nil {
		callee = names.LastName(use.Call()).Text()
	}
	quoted := strings.TrimRight(before, `"'`) != before && strings.TrimLeft(after, `"'\`) != after
	isKey := n.kind != names.Global && first.IsData() && keyBefore.MatchString(before) && keyAfter.MatchString(after)
	switch {
	case use.Role == names.Prose, use.Repeats() != nil, n.language == names.Script && slices.Contains(testTitles, callee):
	case use.File.Tree == nil && use.Role == names.PlainText && holdsCode(use.File, n.language):
		return Unscanned, "the server does not read this file"
	case use.Role == names.Example && (n.kind != names.Parameter || keyAfter.MatchString(after)):
		return Unscanned, "a doctest, which the server does not read"
	case use.Role == names.Quoted && slices.Contains(reflectors, callee):
		return Reflection, callee + " looks this name up while the program runs"
	case n.kind == names.Parameter:
		if mayBeKeyword(use, callee) || use.Role != names.Quoted && (quoted || isKey || namesArgument.MatchString(before)) {
			return InString, "text that may become a keyword argument"
		}
	case use.Role == names.Quoted && n.language == names.Python && !first.IsData() && isDictionaryKey(use) && !namespaceBefore.MatchString(before):
	case use.Role == names.Quoted:
		return InString, "a string that is exactly the name"
	case use.Role == names.InString:
		runs := templateOpen.MatchString(before) || slices.Contains(reflectors, callee) || strings.Contains(literalOf(use).Text(), "import ")
		// A sentence in a test may be compared with a message that has the name; elsewhere it is that message.
		compared := !strings.Contains(literalOf(use).Text(), " ") || standIn.MatchString(n.root.Rel(use.File.Path))
		if runs || compared && (looksLikeCode(use) || quoted || first.IsClass() || isDistinctive(n.Old)) {
			return InString, "a string that may refer to it, or be compared with its name"
		}
	case use.Role == names.PlainText && commentLine.MatchString(before):
	case looksLikeCode(use) || quoted || isKey || isDistinctive(n.Old) || templateOpen.MatchString(before) || inSnapshot(use):
		return InSettings, fmt.Sprintf("%s may refer to it by name", filepath.Base(use.File.Path))
	}
	return "", ""
}

func literalOf(use names.Use) *syntax.Node { return use.Node.Within("string", "template_string") }

func isDictionaryKey(use names.Use) bool {
	literal := literalOf(use)
	return literal != nil && (literal.Field == "key" || literal.Field == "subscript")
}

// mayBeKeyword reports whether a whole string stands where the keys of **kwargs come from.
func mayBeKeyword(use names.Use, callee string) bool {
	name := use.File.Text.Slice(use.Start, use.End)
	return use.Role == names.Quoted && (isDictionaryKey(use) || slices.Contains([]string{"setdefault", "add_argument", "Argument"}, callee) ||
		literalOf(use).Up().Is("keyword_argument", "assignment") && isDistinctive(name) || literalOf(use).Up().Is("list", "tuple", "set") && len(name) > 2)
}

// inSnapshot reports whether a test's recorded output names an object's class or a function.
func inSnapshot(use names.Use) bool {
	before, after := use.Around()
	return filepath.Ext(use.File.Path) == ".snap" && (strings.HasPrefix(after, " {") || strings.HasSuffix(before, "[") || strings.HasSuffix(before, "[Function "))
}

// reflectors are the functions that take the name of a member or of a module's global.
var reflectors = strings.Fields(`getattr setattr hasattr delattr attrgetter methodcaller patch object import_string eval exec
	spyOn defineProperty hasOwnProperty hasOwn getOwnPropertyDescriptor toHaveProperty`)

package tsnames

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Members that the runtime or the commonest frameworks call on any object that has them.
var protocolMembers = strings.Fields(`toString valueOf toJSON toLocaleString then next return throw done length
	handleEvent render componentDidMount componentDidUpdate componentWillUnmount ngOnInit ngOnDestroy
	connectedCallback disconnectedCallback`)

// Decorators that do not care what their target is called.
var harmlessDecorators = []string{"override", "final", "deprecated", "cache"}

// Frameworks load these files and look their top-level names up.
var loadedFile = lazy.MustCompile(`^(page|layout|route|middleware|\+page|\+server|\+layout|hooks\.(server|client))\.` +
	`|\.(config|stories)\.`)

type hazardSearch struct {
	*names.Survey
	found names.Hazards
}

// Hazards implements names.Rules.
func (Rules) Hazards(s *names.Survey) []names.Hazard {
	h := &hazardSearch{Survey: s}
	h.checkRenamedTags()
	h.checkUnreadMarkup()
	h.checkTemplateStrings()
	h.checkAutoImports()
	for _, d := range s.Declarations {
		h.checkSpelling(d, s.Old)
		h.checkSpelling(d, s.New)
		h.checkDecorators(d)
		h.checkComponents(d)
		h.checkTags(d)
		h.checkOptions(d)
		if s.New == "" && d.IsData() && len(d.Node.Up().Find("call_expression", "new_expression")) > 0 {
			h.found.Add(names.Convention, d.Use, "its value comes from a call, whose effects would go with it")
		}
		h.flagFirst(d.File, d.Scope, callsEval, "this can reach local variables by name")
		if d.Kind == names.Member {
			h.checkMember(d)
		}
	}
	return append(h.found, stringForms.Fragments(s).Hazards(s)...)
}

func (h *hazardSearch) checkSpelling(d names.Declaration, name string) {
	fileName := filepath.Base(d.File.Path)
	switch {
	case d.Kind == names.Member && slices.Contains(protocolMembers, name):
		h.found.Add(names.Convention, d.Use, "the runtime or a library gives the name %s a meaning of its own", name)
	case d.Kind == names.Global && loadedFile.MatchString(fileName):
		h.found.Add(names.Convention, d.Use, "a framework may load %s and look up its names", fileName)
	}
}

func (h *hazardSearch) checkDecorators(d names.Declaration) {
	decorated := d.Definition
	if d.Kind == names.Member && d.IsData() {
		decorated = d.Node.Up()
	}
	for _, decorator := range decorators(decorated) {
		name := lastName(decorator).Text()
		if !slices.Contains(harmlessDecorators, name) {
			h.found.Add(names.Convention, d.Use, "the decorator @%s may rely on its name", name)
		}
	}
}

// decorators lists those of a class, method or field.
func decorators(definition *syntax.Node) []*syntax.Node {
	all, parent := definition.All("decorator"), definition.Up()
	switch {
	case parent.Is("export_statement"):
		return append(all, parent.All("decorator")...)
	case parent.Is("class_body"):
		return append(all, decoratorsBefore(definition)...)
	}
	return all
}

// decoratorsBefore finds those that TypeScript's grammar puts before a method, and not into it.
func decoratorsBefore(member *syntax.Node) []*syntax.Node {
	siblings := member.Up().Children
	end := slices.Index(siblings, member)
	start := end
	for names.Nth(siblings, start-1).Is("decorator") {
		start--
	}
	return siblings[start:end]
}

func (h *hazardSearch) checkMember(d names.Declaration) {
	supplied := slices.ContainsFunc(h.OldUses, func(use names.Use) bool { return h.Edits(use) && supplies(use) })
	if !supplied && h.IsAccessed() {
		h.found.Add(names.Lookalike, d.Use, "no code of the project gives an object this member, "+
			"so such objects come from a library or from data, with the old name")
	}
	for _, file := range h.Files {
		if !h.InLanguage(file) {
			continue
		}
		h.checkProxies(d, file)
		if d.IsData() {
			h.checkFieldReaders(d, file)
		}
	}
}

// supplies reports whether a use gives an object its member, and does not only describe or read it.
func supplies(use names.Use) bool {
	if use.Role == names.Declared {
		return !use.Node.Up().Is("property_signature", "method_signature", "abstract_method_signature")
	}
	isType := use.Literal.Up().Is("literal_type")
	return !isType && use.Role != names.Access || isAssigned(use.Node.Up())
}

func (h *hazardSearch) checkProxies(d names.Declaration, file *names.File) {
	owner := d.OwnerName.Text()
	for _, made := range file.Tree.Find("new_expression") {
		if made.Child("constructor").Text() != "Proxy" {
			continue
		}
		// A proxy for a class is made from an instance; one for an interface may be typed anywhere in its file.
		related := names.Spells(made.Text(), owner) || file == d.File && len(made.Find("this")) > 0
		if d.Owner.Is("interface_declaration", "object_type") {
			related = file == d.File || names.Spells(file.Text.String(), owner)
		}
		if related {
			h.found.Add(names.Reflection, file.UseOf(made),
				"if this proxy stands for such an object, it sees the member's name as a string")
		}
	}
}

// checkFieldReaders looks for code that turns the names of fields into data.
func (h *hazardSearch) checkFieldReaders(d names.Declaration, file *names.File) {
	owner := d.OwnerName.Text()
	switch {
	case d.Owner.Is("enum_declaration"):
		converts := func(n *syntax.Node) bool { return readsEnum(n, owner) }
		h.flagFirst(file, file.Tree, converts, "this turns the enum's names into strings, or strings into its members")
	case h.EditsFile(file.Path) && (d.Owner == nil || names.Spells(file.Text.String(), owner)):
		for _, statement := range file.Tree.All() {
			h.flagFirst(file, statement, readsFields, "if this handles such an object, the field's name becomes data")
		}
	}
}

func (h *hazardSearch) flagFirst(file *names.File, within *syntax.Node, accepts func(*syntax.Node) bool, why string) {
	if n := names.First(within, accepts); n != nil {
		h.found.Add(names.Reflection, file.UseOf(n), "%s", why)
	}
}

func callsEval(n *syntax.Node) bool { return n.Field == "function" && n.Text() == "eval" }

func readsFields(n *syntax.Node) bool {
	if n.Field == "property" {
		return n.Text() == "json" && n.Up().Field == "function"
	}
	return n.Field == "function" && names.Reads(n, "JSON.stringify", "JSON.parse", "Object.keys", "Object.entries")
}

func readsEnum(n *syntax.Node, enum string) bool {
	if n.Is("subscript_expression") {
		return lastName(n.Child("object")).Text() == enum
	}
	listsIt := n.Child("function").Child("object").Text() == "Object"
	return listsIt && names.Nth(names.Parts(n.Child("arguments")), 0).Text() == enum
}

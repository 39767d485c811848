package tstidy

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/internal/tidy"
)

// Usage is that of TypeScript and JavaScript.
type Usage struct{}

var kinds = map[string]string{
	"function_declaration": "function", "generator_function_declaration": "function", "function_signature": "function",
	"class_declaration": "class", "abstract_class_declaration": "class", "interface_declaration": "interface",
	"type_alias_declaration": "type", "enum_declaration": "enum", "variable_declarator": "variable",
}

// protocolMethods are called by the runtime on any object that has them.
var protocolMethods = strings.Fields(`toString toJSON valueOf toLocaleString then next return throw handleEvent
	get set has apply write close abort start pull cancel transform flush`)

// Declarations implements tidy.Usage.
func (Usage) Declarations(file *names.File) (all []tidy.Declaration) {
	if declarationFile.MatchString(file.Path) {
		return nil
	}
	isModule := len(file.Tree.All("import_statement", "export_statement")) > 0 ||
		commonJS.MatchString(file.Text.String())
	for _, statement := range file.Tree.All() {
		all = append(all, listedExports(statement)...)
		definition := cmp.Or(statement.Child("declaration"), statement)
		if declarators := definition.All("variable_declarator"); len(declarators) == 1 && required(definition) == nil {
			definition = declarators[0]
		}
		name := definition.Child("name")
		if kinds[definition.Type] == "" || !name.Is("identifier", "type_identifier") {
			continue
		}
		d := tidy.Declaration{Name: name.Text(), Kind: kinds[definition.Type], At: name.Start}
		d.Start, d.End = statement.Start, statement.End
		d.Public, d.AnyName = statement.Is("export_statement"), has(statement, defaultExport)
		d.Exported = d.Public
		switch value := definition.Child("value"); {
		case !isModule:
			d.Reach = "it is a global of a script"
		case len(statement.Find("decorator")) > 0:
			d.Reach = "a decorator may register it"
		case d.Kind == "variable" && value.Is("arrow_function", "function_expression"):
			d.Kind = "function"
		case d.Kind == "variable" && runsCode(value):
			d.Reach = "its value comes from a call, which may have effects"
		}
		for _, heritage := range definition.All("class_heritage") {
			for _, base := range heritage.Find("identifier", "type_identifier") {
				if base.Within("type_arguments") == nil {
					d.Bases = append(d.Bases, base.Text())
				}
			}
		}
		d.InertBases = len(d.Bases) == 1 && strings.HasSuffix(d.Bases[0], "Error")
		all = append(append(all, d), methodsOf(d, definition)...)
	}
	return all
}

func runsCode(n *syntax.Node) bool {
	if n.Is("arrow_function", "function_expression", "method_definition") {
		return false
	}
	return n.Is("call_expression", "new_expression", "await_expression", "assignment_expression") ||
		slices.ContainsFunc(n.All(), runsCode)
}

// listedExports reads export { a, b as c }, module.exports = { a, b: c } and exports.a = b.
func listedExports(statement *syntax.Node) (all []tidy.Declaration) {
	entries := names.Nth(statement.All("export_clause"), 0).All("export_specifier")
	assignment := names.Nth(statement.All("assignment_expression"), 0)
	switch target, value := assignment.Child("left"), assignment.Child("right"); {
	case target.Text() == "module.exports":
		entries = value.All("shorthand_property_identifier", "pair")
	case names.Reads(target.Child("object"), "exports", "module.exports") && target.Child("property") != nil:
		if name := target.Child("property"); !runsCode(value) && !strings.HasPrefix(name.Text(), "__") {
			all = append(all, exportOf(name, statement))
		}
	}
	for _, n := range entries {
		name := cmp.Or(n.Child("alias"), n.Child("name"), n.Child("key"), n)
		if !runsCode(n) && strings.HasSuffix(name.Type, "identifier") {
			all = append(all, exportOf(name, n))
		}
	}
	return all
}

func exportOf(name, entry *syntax.Node) tidy.Declaration {
	return tidy.Declaration{
		Name: name.Text(), Kind: tidy.ExportKind, At: name.Start, Start: entry.Start, End: entry.End,
		Public: true, AnyName: name.Text() == defaultExport,
	}
}

func methodsOf(class tidy.Declaration, definition *syntax.Node) (methods []tidy.Declaration) {
	for _, n := range definition.Child("body").All("method_definition") {
		name := n.Child("name")
		if !name.Is("property_identifier", "private_property_identifier") || name.Text() == "constructor" {
			continue
		}
		d := tidy.Declaration{Kind: "method", Owner: class.Name, At: name.Start, Start: n.Start, End: n.End}
		d.Name = strings.TrimPrefix(name.Text(), "#")
		d.Public = d.Name == name.Text() && names.Nth(n.All("accessibility_modifier"), 0).Text() != "private"
		switch {
		case class.Reach != "":
			d.Reach = "its class may be handed to a framework"
		case d.Public && slices.Contains(protocolMethods, d.Name):
			d.Reach = "the runtime may call any object's " + d.Name
		}
		methods = append(methods, d)
	}
	return methods
}

var typeComment = lazy.MustCompile(`@(type|param|returns?|extends|implements|template|satisfies|import|jsx)`)

// Form implements tidy.Usage.
func (Usage) Form(n *syntax.Node) (tidy.Form, string) {
	parent := n.Up()
	switch {
	case n.Is("comment") && typeComment.MatchString(n.Text()) && strings.Contains(n.Text(), "{"):
		return tidy.Quoted, ""
	case n.Is("string_fragment") && parent.Field != "source":
		return tidy.Quoted, ""
	case n.Is("string_fragment"), len(n.Children) > 0,
		!strings.HasSuffix(strings.TrimSuffix(n.Type, "_pattern"), "identifier"):
		return tidy.Ignored, ""
	case parent.Is("import_specifier", "export_specifier") && n.Field == "alias",
		parent.Is("import_clause", "namespace_import"):
		return tidy.Ignored, ""
	case parent.Is("import_specifier"), parent.Is("export_specifier") && parent.Up().Up().Child("source") != nil:
		return tidy.Imported, ""
	case n.Is("shorthand_property_identifier_pattern"),
		strings.HasSuffix(n.Type, "property_identifier") && !n.Is("shorthand_property_identifier"):
		return tidy.Member, parent.Child("object").Text()
	case parent.Is("nested_type_identifier", "nested_identifier") && parent.Start != n.Start:
		return tidy.Member, parent.Children[0].Text()
	}
	return tidy.Plain, ""
}

// Reflects implements tidy.Usage.
func (Usage) Reflects(file *names.File) bool {
	return names.First(file.Tree, func(n *syntax.Node) bool {
		computed := n.Is("subscript_expression") && !n.Child("index").Is("number", "string")
		object := n.Child("object")
		onThis := computed && !object.Is("member_expression") && names.First(object, isThis) != nil
		return onThis || computed && n.Field == "function" ||
			n.Is("property_identifier") && n.Text() == "getOwnPropertyNames"
	}) != nil
}

// Loads implements tidy.Usage.
func (Usage) Loads(file *names.File) (starts []string) {
	for _, call := range file.Tree.Find("call_expression") {
		function, name := call.Child("function"), names.Nth(names.Parts(call.Child("arguments")), 0)
		if names.Reads(function, "import", "require") && !name.Is("string") ||
			names.Reads(function, "import.meta.glob", "require.context") {
			start, _, _ := strings.Cut(names.Nth(name.Find("string_fragment"), 0).Text(), "*")
			starts = append(starts, start)
		}
	}
	return starts
}

func isThis(n *syntax.Node) bool { return n.Is("this") }

var (
	declarationFile = lazy.MustCompile(`\.d\.[cm]?ts$`)
	// loadedFile is one that a tool or a framework finds by its name or its folder.
	loadedFile = lazy.MustCompile(`(\.(config|conf|stories|story|setup|bench|cy|e2e|worker)|/\.\w+|/\+[\w.]+|` +
		`/(gulpfile|Gruntfile|knexfile|middleware|instrumentation|setupTests|sw|service-worker|gatsby-\w+))\.\w+$|` +
		`/(pages|routes|api|migrations|seeds|functions|__mocks__|\.\w+)/|` +
		`/app/(.*/)?(page|layout|route|loading|error|not-found|template|default|root|sitemap|robots)\.\w+$`)
	customaryEntry = lazy.MustCompile(`^(index|main|cli|server|app|mod)$`)
	// builtPart is how a path in a manifest may differ from that of its source.
	builtPart = lazy.MustCompile(
		`^(\./)?((dist|lib|build|out|src|source|distribution|esm?|cjs|types)/)*|(\.d)?\.[cm]?[jt]sx?$`)
	quoted = lazy.MustCompile(`"[^"]*"`)
)

// Standing implements tidy.Usage.
func (Usage) Standing(view *project.View, file *names.File) (s tidy.Standing) {
	top, found := root.Nearest(file.Path, view.Root.String(), "package.json")
	if !found {
		top = view.Root.String()
	}
	var manifest struct {
		Private                                                any
		Main, Module, Types, Typings, Source, Browser, Exports json.RawMessage
	}
	content, _ := view.Bytes(filepath.Join(top, "package.json"), text.MaxFileBytes) // without one, customs decide
	_ = json.Unmarshal(content, &manifest)
	name := strings.TrimPrefix(file.Path, top+"/")
	stem := builtPart.ReplaceAllString(name, "")
	entries := quoted.FindAll(slices.Concat(manifest.Main, manifest.Module, manifest.Types, manifest.Typings,
		manifest.Source, manifest.Browser, manifest.Exports), -1)
	isEntry := slices.ContainsFunc(entries, func(entry []byte) bool {
		pattern := builtPart.ReplaceAllString(strings.Trim(string(entry), `"`), "")
		before, after, wild := strings.Cut(pattern, "*")
		return wild && strings.HasPrefix(stem, before) && strings.HasSuffix(stem, after) ||
			pattern == stem || path.Join(pattern, "index") == stem
	})
	s.Published = len(entries) > 0 && manifest.Private != true
	switch {
	case isEntry, customaryEntry.MatchString(stem):
		s.Offered = "an entry of the package exports it"
	case loadedFile.MatchString("/" + name):
		s.Offered = "a tool or framework may load its file"
	}
	s.Entry = s.Offered != "" || declarationFile.MatchString(name) || strings.HasPrefix(file.Text.String(), "#!")
	return s
}

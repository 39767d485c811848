package pytidy

import (
	"bytes"
	"cmp"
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
	"codeintel/lang/python/pynames"
)

// Usage is Python's.
type Usage struct{}

// protocolMethods are called by the standard library on any object that has them.
var protocolMethods = strings.Fields(`read read1 readinto readline readlines write writelines flush close closed seek
	tell fileno isatty readable writable seekable detach buffer encoding errors keys items values get send throw default
	filter format find_spec create_module exec_module invalidate_caches aclose asend athrow`)

// markerBases call no method of a class that extends them.
var markerBases = strings.Fields("object ABC Generic")

var inertBase = lazy.MustCompile(
	`^(\w*(Error|Exception|Warning|Enum)|NamedTuple|TypedDict|Protocol|dict|list|str|int)$`)

// Declarations implements tidy.Usage.
func (Usage) Declarations(file *names.File) (all []tidy.Declaration) {
	if filepath.Ext(file.Path) == ".pyi" {
		return nil
	}
	exports, hasList := exportsOf(file.Tree)
	looksUp := readsOwnNames.MatchString(file.Text.String())
	for _, statement := range file.Tree.All() {
		d, definition := declared(statement)
		if definition == nil {
			continue
		}
		// What a package itself declares can be imported by name, whatever it lists.
		d.Public = d.Public && (!hasList || filepath.Base(file.Path) == "__init__.py")
		if slices.Contains(exports, d.Name) {
			d.Reach = "it is in __all__"
		}
		d.Reach = cmp.Or(pynames.Rules{}.SetFromOutside(file, statement.At(d.At)), d.Reach)
		if looksUp {
			d.Reach = cmp.Or(d.Reach, "its file looks up its own names")
		}
		all = append(all, d)
		if d.Kind == "class" {
			all = append(all, methodsOf(d, definition, slices.Contains(exports, d.Name))...)
		}
	}
	return all
}

func exportsOf(tree *syntax.Node) (exports []string, hasList bool) {
	for _, statement := range tree.All("expression_statement") {
		if strings.HasPrefix(statement.Text(), "__all__") {
			exports, hasList = slices.AppendSeq(exports, text.Words(statement.Text())), true
		}
	}
	return exports, hasList
}

// declared reads a statement as a declaration, unless it is none or the runtime calls it.
func declared(statement *syntax.Node) (d tidy.Declaration, definition *syntax.Node) {
	definition = cmp.Or(statement.Child("definition"), statement)
	name := definition.Child("name")
	switch first := names.Nth(definition.Children, 0); {
	case definition.Is("function_definition"):
		d.Kind = "function"
	case definition.Is("class_definition"):
		d.Kind, d.Bases = "class", basesOf(definition)
		d.InertBases = !slices.ContainsFunc(d.Bases, func(base string) bool { return !inertBase.MatchString(base) })
		d.Registers = strings.Contains(definition.Text(), "__init_subclass__") ||
			strings.Contains(definition.Text(), "__subclasses__")
	case definition.Is("expression_statement") && first.Is("assignment") && first.Child("left").Is("identifier") &&
		!first.Child("right").Is("assignment"):
		d.Kind, name = "variable", first.Child("left")
		if len(first.Find("call", "named_expression")) > 0 {
			d.Reach = "its value comes from a call, which may have effects"
		}
	default:
		return d, nil
	}
	d.Name, d.At, d.Start, d.End = name.Text(), name.Start, statement.Start, statement.End
	if d.Name == "_" || strings.HasPrefix(d.Name, "_") && strings.HasSuffix(d.Name, "_") {
		return d, nil
	}
	d.Public = !strings.HasPrefix(d.Name, "_")
	if d.Name == "lambda_handler" || strings.HasPrefix(d.Name, "pytest_") {
		d.Reach = "a framework may look up this name"
	}
	for _, decorator := range statement.All("decorator") {
		if !isInert(decorator) {
			d.Reach = "the decorator @" + decoratorName(decorator) + " may register it"
		}
	}
	return d, definition
}

func basesOf(class *syntax.Node) (bases []string) {
	for _, base := range names.Parts(class.Child("superclasses")) {
		name, _, _ := strings.Cut(base.Text(), "[")
		if name = name[strings.LastIndexAny(name, ".=")+1:]; !slices.Contains(markerBases, name) && name != "ABCMeta" {
			bases = append(bases, name)
		}
	}
	return bases
}

func methodsOf(class tidy.Declaration, definition *syntax.Node, exported bool) (methods []tidy.Declaration) {
	for _, statement := range definition.Child("body").All() {
		d, method := declared(statement)
		if !method.Is("function_definition") {
			continue
		}
		d.Kind, d.Owner = "method", class.Name
		switch {
		case d.Reach != "":
		case slices.Contains(protocolMethods, d.Name):
			d.Reach = "a library may call any object's " + d.Name
		case exported && d.Public:
			d.Reach = "its class is in __all__"
		case class.Reach != "" && d.Public:
			d.Reach = "its class may be handed to a framework"
		}
		methods = append(methods, d)
	}
	return methods
}

// Form implements tidy.Usage.
func (Usage) Form(n *syntax.Node) (tidy.Form, string) {
	parent := n.Up()
	switch {
	case n.Is("comment") && typeComment.MatchString(n.Text()), n.Is("string_content") && n.Within("type") != nil:
		return tidy.Plain, parent.Type // with a qualifier it may be a member too
	case n.Is("comment") && strings.HasPrefix(n.Text(), "#% "): // a notebook's magic
		return tidy.Plain, parent.Type
	case n.Is("string_content"):
		if parent.Up().Is("expression_statement") && !strings.Contains(n.Text(), ">>>") {
			return tidy.Ignored, ""
		}
		return tidy.Quoted, ""
	case !n.Is("identifier"), n.Field == "name" && parent.Is("keyword_argument"):
		return tidy.Ignored, ""
	case n.Field == "object" && parent.Child("attribute").Text() == "__subclasses__":
		return tidy.Enumerated, ""
	case n.Field == "attribute":
		object := parent.Child("object")
		return tidy.Member, cmp.Or(object.Child("attribute"), object).Text()
	case parent.Is("dotted_name", "aliased_import") && n.Within(statementTypes...) != nil:
		if parent.Field == "name" && n.Field != "alias" && n.Within("import_from_statement") != nil {
			return tidy.Imported, ""
		}
		return tidy.Ignored, ""
	case parent.Is("dotted_name") && parent.Start != n.Start, parent.Is("keyword_pattern", "member_type"):
		return tidy.Member, ""
	}
	return tidy.Plain, ""
}

var loader = lazy.MustCompile(
	`(^|\.)(import_module|__import__|import_string|iter_modules|walk_packages|` +
		`spec_from_file_location|run_module|run_path)$`)

// Loads implements tidy.Usage.
func (Usage) Loads(file *names.File) (starts []string) {
	for _, call := range file.Tree.Find("call") {
		name := names.Nth(names.Parts(call.Child("arguments")), 0)
		isLiteral := name.Is("string") && len(name.All("interpolation")) == 0
		if name != nil && !isLiteral && loader.MatchString(call.Child("function").Text()) {
			starts = append(starts, names.Nth(name.Find("string_content"), 0).Text())
		}
	}
	return starts
}

var (
	runsAlone   = lazy.MustCompile(`\A#!|(?m)^if +__name__ *==`)
	entryFile   = lazy.MustCompile(`/(__\w+__|setup|manage)\.py$|\.(pyi|ipynb)$`)
	privatePath = lazy.MustCompile(`/_[^_]|/(scripts|tools|examples?|docs?|benchmarks?)/`)
)

// Standing implements tidy.Usage.
func (Usage) Standing(view *project.View, file *names.File) (s tidy.Standing) {
	name := "/" + view.Root.Rel(file.Path)
	s.Entry = entryFile.MatchString(name) || runsAlone.MatchString(file.Text.String()) || isLoadedByName(name)
	s.Published = isDistributed(view, file.Path)
	switch {
	case isLoadedByName(name):
		s.Offered = "a framework looks up this file's names"
	case strings.HasSuffix(name, "/__init__.py"), s.Published && !privatePath.MatchString(name):
		s.Offered = "it is public in a package that others may import"
		s.Reach = s.Offered
	case text.HasCells(name):
		s.Reach = "a notebook's reader may use it"
	case customaryFile.MatchString(name):
		s.Reach = "a framework may load a file of this name"
	}
	return s
}

// customaryFile also fits a name that no import can spell.
var customaryFile = lazy.MustCompile(`/(admin|apps|models|tasks|signals|app|main|handler|[^/]*[-. ][^/]*)\.py$`)

// isDistributed reports whether a file belongs to a project that is built to be installed.
func isDistributed(view *project.View, path string) bool {
	top, found := root.Nearest(path, view.Root.String(), "pyproject.toml", "setup.py")
	manifest, _ := view.Bytes(filepath.Join(top, "pyproject.toml"), text.MaxFileBytes) // it may have only setup.py
	return found && (view.Exists(filepath.Join(top, "setup.py")) || bytes.Contains(manifest, []byte("[build-system]")))
}

var runsFile = lazy.MustCompile(`#% %?run\b`)

// Globals implements tidy.Usage. Modules share no names, but a notebook has those of any file that it runs.
func (Usage) Globals(file *names.File) []string {
	if !text.HasCells(file.Path) || !runsFile.MatchString(file.Text.String()) {
		return nil
	}
	return slices.Compact(slices.Sorted(text.Words(file.Text.String())))
}

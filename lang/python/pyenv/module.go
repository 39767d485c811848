package pyenv

import (
	"maps"
	"slices"
	"strings"

	"codeintel/internal/syntax"
)

// module is what is kept of a file's syntax tree. It never changes.
type module struct {
	imported map[string]string // the dotted name behind each bound one; a relative one keeps its dots
	// importedInMethods is the same for the names that are not the module's own.
	importedInMethods map[string]string
	starred           []string // the modules of `import *`, each with a dot at its end
	defined           []string
	classes           []*pythonClass
	functions         []pythonFunction
	// directives are what follows "# pyright:" in comments, but for those that ignore one line.
	directives []string
	// untypedDefaults has "function.parameter" for each parameter with a default and no annotation.
	untypedDefaults []string
	// optionalResults are the functions whose annotation says that they may return None.
	optionalResults []string
	// setFromOutside are the attributes that are assigned on anything but self.
	setFromOutside []string
	// setOnAny are those of them whose object may be of any class: another attribute, or what a metaclass makes.
	setOnAny []string
	// spreads are by the name of an attribute, a function or a global.
	spreads map[string]spread
	// inferred is by the same names: whether the checker has to guess the type.
	inferred map[string]bool
	// conditions has the globals that are bound under an if or a try, each with the tests around it.
	conditions map[string]string
	// addsGlobals: it binds names that are not written out. executes: it runs other code in its own scope.
	addsGlobals, executes bool
	djangoUses
}

type pythonClass struct {
	name, path string
	// bases are bare names; written has them as the source does, such as models.Model.
	bases, written []string
	// members are in the class's body; assigned are set on self or cls by its methods.
	members, assigned    []string
	metaclass            string // its last name
	hasInit, isDecorated bool
	untypedOptions       []string // the parameters of __init__ that have a default and no annotation
	// isDynamic: it sets attributes whose names are not written out.
	isDynamic        bool
	hasUntypedFields bool
	djangoModel
	pydantic pydanticModel
}

var globalSetters = []string{
	"globals()[", "globals().update(", "= globals()",
	"locals()[", "locals().update(", "vars()[", "vars().update(", "sys.modules[__name__]",
}

// readModule takes a nil tree for an empty one. Its strings share the memory of the file's text.
func readModule(path string, tree *syntax.Node) *module {
	m := &module{imported: map[string]string{}, defined: boundNames(tree), djangoUses: readDjangoUses(tree)}
	m.spreads, m.inferred, m.conditions = readSpreads(tree), readInferred(tree), map[string]string{}
	m.functions = readFunctions(tree)
	m.addsGlobals = containsAny(tree.Text(), globalSetters...)
	m.addConditional(tree, "")
	inMethods := module{imported: map[string]string{}}
	for _, node := range tree.Find("class_definition", "import_statement", "import_from_statement") {
		switch {
		case node.Within("class_definition") == nil && node.Is("class_definition"):
			m.classes = append(m.classes, readClass(path, node))
		case node.Within("class_definition") == nil:
			m.addImport(node)
		case !node.Is("class_definition"):
			inMethods.addImport(node)
		}
	}
	m.importedInMethods = inMethods.imported
	for _, function := range definitions(tree, "function_definition") {
		if admitsNone(function.Child("return_type")) {
			m.optionalResults = append(m.optionalResults, function.Child("name").Text())
		}
	}
	for _, parameter := range tree.Find("default_parameter") {
		function := parameter.Up().Up().Child("name").Text()
		m.untypedDefaults = append(m.untypedDefaults, function+"."+parameter.Child("name").Text())
	}
	for _, assignment := range tree.Find("assignment") {
		target := assignment.Child("left")
		if target.Is("attribute") && !isOwnObject(target.Child("object")) {
			m.setFromOutside = append(m.setFromOutside, target.Child("attribute").Text())
		}
		if target.Is("attribute") && isOfAnyClass(target.Child("object")) {
			m.setOnAny = append(m.setOnAny, lastName(target))
		}
	}
	for _, comment := range tree.Find("comment") {
		directive, found := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(comment.Text(), "#")), "pyright:")
		if found && !strings.HasPrefix(strings.TrimSpace(directive), "ignore") {
			m.directives = append(m.directives, directive)
		}
	}
	return m
}

// isOwnObject holds for the self of a method, and not for that of a decorator's wrapper.
func isOwnObject(object *syntax.Node) bool {
	return object.Text() == "self" && object.Within("class_definition") != nil
}

func isOfAnyClass(object *syntax.Node) bool {
	bases := object.Within("class_definition").Child("superclasses").Text()
	isInMetaclass := spells(bases, "type") || strings.Contains(bases, "Meta") && !strings.Contains(bases, "metaclass=")
	return isInMetaclass || object.Is("attribute") && !capitalized.MatchString(lastName(object))
}

// addConditional reads the statements of the module's own scope.
func (m *module) addConditional(node *syntax.Node, conditions string) {
	var names []string
	switch {
	case node.Is("function_definition", "class_definition"):
		names = append(names, node.Child("name").Text())
	case node.Is("expression_statement"):
		for _, assignment := range node.Find("assignment") {
			names = append(names, assignment.Child("left").Text())
		}
		isExec := func(call *syntax.Node) bool { return calleeName(call) == "exec" && argument(call, 1) == nil }
		m.executes = m.executes || slices.ContainsFunc(node.All("call"), isExec)
	case node.Is("import_statement", "import_from_statement"):
		imports := module{imported: map[string]string{}}
		imports.addImport(node)
		names = slices.Collect(maps.Keys(imports.imported))
	default:
		if node.Is("if_statement", "elif_clause", "try_statement") {
			conditions += " " + node.Child("condition").Text()
		}
		for _, child := range node.All() {
			m.addConditional(child, conditions)
		}
	}
	for _, name := range names {
		if conditions != "" {
			m.conditions[name] += conditions
		}
	}
}

func (m *module) addImport(statement *syntax.Node) {
	prefix := statement.Child("module_name").Text()
	if prefix != "" && !strings.HasSuffix(prefix, ".") {
		prefix += "."
	}
	for _, item := range statement.All() {
		switch {
		case item.Is("wildcard_import"):
			m.starred = append(m.starred, prefix)
		case item.Is("aliased_import"):
			m.imported[item.Child("alias").Text()] = prefix + item.Child("name").Text()
		case item.Field == "name":
			top, _, _ := strings.Cut(item.Text(), ".")
			m.imported[top] = prefix + top
		}
	}
}

var dynamicSetters = []string{"setattr(self,", "setattr(cls,", "self.__dict__.update", "self.__dict__[", "vars(self).update"}

func readClass(path string, definition *syntax.Node) *pythonClass {
	body := definition.Child("body")
	class := &pythonClass{
		name:        definition.Child("name").Text(),
		path:        path,
		members:     boundNames(body),
		assigned:    attributesSet(body, "self", "cls"),
		isDynamic:   containsAny(body.Text(), dynamicSetters...),
		djangoModel: readDjangoModel(body),
		pydantic:    readPydanticModel(definition),
	}
	class.isDecorated = definition.Up().Is("decorated_definition")
	class.hasUntypedFields = hasUntypedFields(body)
	for _, base := range operands(definition.Child("superclasses")) {
		if base.Child("name").Text() == "metaclass" {
			class.metaclass = lastName(base.Child("value"))
		}
		if !base.Is("keyword_argument") {
			class.bases = append(class.bases, modelName(base))
			class.written = append(class.written, unsubscripted(base).Text())
		}
	}
	for _, method := range definitions(body, "function_definition") {
		if method.Child("name").Text() != "__init__" {
			continue
		}
		class.hasInit = true
		for _, parameter := range method.Child("parameters").All("default_parameter") {
			class.untypedOptions = append(class.untypedOptions, parameter.Child("name").Text())
		}
	}
	return class
}

// class is the module's first class of a name, or nil.
func (m *module) class(name string) *pythonClass {
	for _, class := range m.classes {
		if class.name == name {
			return class
		}
	}
	return nil
}

func (m *module) binds(name string) bool {
	return m.imported[name] != "" || slices.Contains(m.defined, name) || m.class(name) != nil
}

func (m *module) importedNames() []string { return slices.Sorted(maps.Values(m.imported)) }

func (c *pythonClass) has(attribute string) bool {
	return slices.Contains(c.members, attribute) || slices.Contains(c.assigned, attribute)
}

// isBuiltByCode reports whether a decorator or a metaclass may add to what the class's body declares.
func (c *pythonClass) isBuiltByCode() bool { return c.isDecorated || c.metaclass != "" }

func (c *pythonClass) same(other *pythonClass) bool {
	return c.path == other.path && c.name == other.name
}

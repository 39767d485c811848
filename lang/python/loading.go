package python

import (
	"cmp"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// loadStep is one thing that a module does while it is imported. It may do all three, in this order.
type loadStep struct {
	// module is imported, or with isRead must be so already. A relative one keeps its dots.
	module string
	// takes is the name that is read from module.
	takes string
	// binds is the name that is defined. A star import binds "*".
	binds string

	isRead bool
	// guarded: an exception is caught.
	guarded    bool
	start, end model.Offset
}

// loadReader turns a module's top level into steps.
type loadReader struct {
	steps []loadStep
	// modules holds the dotted name behind each name that an import has bound.
	modules map[string]string
}

func readLoadSteps(tree *syntax.Node) []loadStep {
	r := &loadReader{modules: map[string]string{}}
	r.walk(tree, false)
	return r.steps
}

func (r *loadReader) walk(node *syntax.Node, guarded bool) {
	switch {
	case node == nil, node.Is("lambda", "type", "except_clause", "generator_expression"):
	case node.Is("import_statement", "import_from_statement"):
		r.addImport(node, guarded)
	case node.Is("function_definition"):
		r.walk(node.Child("parameters"), guarded)
		r.bind(node.Child("name"))
	case node.Is("class_definition"):
		r.walk(node.Child("superclasses"), guarded)
		r.walk(node.Child("body"), guarded)
		r.bind(node.Child("name"))
	case node.Is("assignment"):
		r.walk(node.Child("right"), guarded)
		for _, name := range node.Child("left").Find("identifier") {
			r.bind(name)
		}
	case node.Is("if_statement") && isFalseOnImport(node.Child("condition")):
		r.walk(node.Child("alternative"), guarded)
	case node.Is("attribute") && r.addRead(node, guarded):
	default:
		catches := len(node.All("except_clause")) > 0
		for _, child := range node.Children {
			r.walk(child, guarded || catches)
		}
	}
}

func isFalseOnImport(condition *syntax.Node) bool {
	written := condition.Text()
	isForCheckers := strings.HasSuffix(written, "TYPE_CHECKING") && !condition.Is("not_operator")
	return isForCheckers || written == "False" || strings.Contains(written, "__main__")
}

func (r *loadReader) bind(name *syntax.Node) {
	inClass := name.Up().Within("class_definition") != nil
	if !inClass && name.Field != "attribute" {
		r.steps = append(r.steps, loadStep{binds: name.Text()})
	}
}

func (r *loadReader) addImport(statement *syntax.Node, guarded bool) {
	from := statement.Child("module_name").Text()
	for _, item := range statement.All() {
		step := loadStep{guarded: guarded, start: item.Start, end: item.End}
		name, alias := item.Text(), item.Child("alias").Text()
		if alias != "" {
			name = item.Child("name").Text()
		}
		switch {
		case item.Is("wildcard_import"):
			step.module, step.binds = from, "*"
		case item.Field != "name":
			continue
		case from != "":
			step.module, step.takes, step.binds = from, name, name
			r.modules[cmp.Or(alias, name)] = joinModule(from, name)
		case alias != "":
			step.module = name
			r.modules[alias] = name
		default:
			step.module = name
			step.binds, _, _ = strings.Cut(name, ".")
			r.modules[step.binds] = step.binds
		}
		step.binds = cmp.Or(alias, step.binds)
		r.steps = append(r.steps, step)
	}
}

// addRead takes `module.name`, and reports whether the attribute is on something imported.
func (r *loadReader) addRead(attribute *syntax.Node, guarded bool) bool {
	object := attribute.Child("object")
	head, rest, _ := strings.Cut(object.Text(), ".")
	module := r.modules[head]
	if module == "" || len(object.Find("call", "subscript")) > 0 {
		return false
	}
	r.walk(object, guarded)
	if rest != "" {
		module = joinModule(module, rest)
	}
	r.steps = append(r.steps, loadStep{
		module: module, takes: attribute.Child("attribute").Text(),
		isRead: true, guarded: guarded, start: attribute.Start, end: attribute.End,
	})
	return true
}

func joinModule(module, name string) string {
	if strings.HasSuffix(module, ".") {
		return module + name
	}
	return module + "." + name
}

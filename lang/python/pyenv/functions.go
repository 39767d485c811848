package pyenv

import (
	"cmp"
	"slices"
	"strings"

	"codeintel/internal/syntax"
)

// pythonFunction is what a definition says about its calls.
type pythonFunction struct {
	name string
	// class is the name of the one that it is a method of, or "".
	class      string
	parameters []pythonParameter // without *args and **kwargs
	collectors []string          // the names of those
	// decorators are as written, without their arguments.
	decorators                  []string
	takesAnyCount, takesAnyName bool
	// hasTypedKeywords: Unpack says which names it takes after all.
	hasTypedKeywords bool
}

type pythonParameter struct {
	name                        string
	byPlace, byName, isOptional bool
}

// readFunctions lists a file's functions and methods, at any depth.
func readFunctions(tree *syntax.Node) (functions []pythonFunction) {
	for _, definition := range tree.Find("function_definition") {
		f := pythonFunction{name: definition.Child("name").Text()}
		if holder := definition.Up().Within("function_definition", "class_definition"); holder.Is("class_definition") {
			f.class = holder.Child("name").Text()
		}
		for _, decorator := range definition.Up().All("decorator") {
			f.decorators = append(f.decorators, decoratorName(decorator))
		}
		f.readParameters(definition.Child("parameters"))
		functions = append(functions, f)
	}
	return functions
}

func decoratorName(decorator *syntax.Node) string {
	written := cmp.Or(operands(decorator)...)
	if written.Is("call") {
		written = written.Child("function")
	}
	return written.Text()
}

func (f *pythonFunction) readParameters(list *syntax.Node) {
	byPlace := true
	for _, written := range operands(list) {
		name := written
		if written.Is("typed_parameter", "default_parameter", "typed_default_parameter") {
			name = written.Children[0]
		}
		switch {
		case name.Is("positional_separator"):
			for i := range f.parameters {
				f.parameters[i].byName = false
			}
		case name.Is("keyword_separator"):
			byPlace = false
		case name.Is("list_splat_pattern"):
			f.takesAnyCount, byPlace = true, false
			f.collectors = append(f.collectors, strings.TrimLeft(name.Text(), "*"))
		case name.Is("dictionary_splat_pattern"):
			f.takesAnyName, f.hasTypedKeywords = true, strings.Contains(written.Text(), "Unpack[")
			f.collectors = append(f.collectors, strings.TrimLeft(name.Text(), "*"))
		default:
			f.parameters = append(f.parameters, pythonParameter{
				name: name.Text(), byPlace: byPlace, byName: true, isOptional: written.Child("value") != nil,
			})
		}
	}
}

// isMethod reports whether a call through an object gives the function its first argument.
func (f pythonFunction) isMethod() bool {
	return f.class != "" && !slices.Contains(f.decorators, "staticmethod")
}

// callMisfit is what is wrong with a call, going by the number and the names of its arguments.
type callMisfit struct {
	isSurplus        bool
	missing, unknown []string
}

func (m callMisfit) fits() bool { return !m.isSurplus && len(m.missing)+len(m.unknown) == 0 }

// misfit holds a call to the parameters, of which a receiver has filled the first few.
func (f pythonFunction) misfit(call *syntax.Node, filled int) (m callMisfit) {
	var keywords []string
	positional := filled
	for _, given := range operands(call.Child("arguments")) {
		switch {
		case given.Is("keyword_argument"):
			keywords = append(keywords, given.Child("name").Text())
		case !given.Is("list_splat", "dictionary_splat"):
			positional++
		}
	}
	if call.Child("arguments").Is("generator_expression") {
		keywords, positional = nil, filled+1
	}
	for _, parameter := range f.parameters {
		named := slices.Index(keywords, parameter.name)
		switch {
		case parameter.byName && named >= 0:
			keywords = slices.Delete(keywords, named, named+1)
		case parameter.byPlace && positional > 0:
			positional--
		case !parameter.isOptional:
			m.missing = append(m.missing, parameter.name)
		}
	}
	m.isSurplus = positional > 0 && !f.takesAnyCount
	if !f.takesAnyName {
		m.unknown = keywords
	}
	return m
}

func (f pythonFunction) takes(name string) bool {
	isNamed := func(parameter pythonParameter) bool { return parameter.name == name }
	return slices.Contains(f.collectors, name) || slices.ContainsFunc(f.parameters, isNamed)
}

// functionsNamed lists those of a module that go by a name.
func (m *module) functionsNamed(name string) []pythonFunction {
	return slices.DeleteFunc(slices.Clone(m.functions), func(f pythonFunction) bool { return f.name != name })
}

package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// pydanticModel is what a class says of its constructor that the checker does not take in.
type pydanticModel struct {
	fields []pydanticField
	// byName: a field with an alias can be given by its name too.
	byName bool
	// generatesAliases: each field has another spelling. takesExtras: any keyword is taken.
	generatesAliases, takesExtras, forbidsExtras bool
}

type pydanticField struct {
	name, alias string
	hasDefault  bool
}

func readPydanticModel(class *syntax.Node) (m pydanticModel) {
	body := class.Child("body")
	config := class.Child("superclasses").Text() + assigned(body, "model_config").Text()
	for _, inner := range definitions(body, "class_definition") {
		config += inner.Text()
	}
	m.byName = containsAny(config, "populate_by_name", "validate_by_name", "allow_population_by_field_name")
	m.generatesAliases = strings.Contains(config, "alias_generator")
	m.takesExtras = containsAny(config, `"allow"`, `'allow'`, "Extra.allow")
	m.forbidsExtras = strings.Contains(config, "forbid")
	for _, assignment := range assignments(body) {
		if assignment.Child("type") == nil {
			continue
		}
		field := pydanticField{name: assignment.Child("left").Text()}
		for _, call := range assignment.Find("call") {
			if calleeName(call) == "Field" {
				first := argument(call, 0)
				field.alias = literal(keyword(call, "alias"))
				field.hasDefault = first != nil && !first.Is("ellipsis") ||
					keyword(call, "default") != nil || keyword(call, "default_factory") != nil
			}
		}
		m.fields = append(m.fields, field)
	}
	return m
}

// calledModel joins what a called class and its bases say, if pydantic makes its constructor.
func (r *quietReview) calledModel(call *syntax.Node) (m pydanticModel, isSettings, found bool) {
	class := r.calledClass(call)
	if class == nil {
		return m, false, false
	}
	lineage, _ := r.finder().lineage(class)
	for _, class := range lineage {
		if strings.Contains(class.path, "-packages/pydantic") {
			continue
		}
		for _, base := range class.written {
			head, _, _ := strings.Cut(base, ".")
			from := r.module(class.path).imported[head]
			found = found || strings.HasPrefix(from, "pydantic") || strings.HasPrefix(from, "sqlmodel")
			isSettings = isSettings || strings.HasSuffix(base, "BaseSettings")
		}
		m.fields = append(m.fields, class.pydantic.fields...)
		m.byName = m.byName || class.pydantic.byName
		m.generatesAliases = m.generatesAliases || class.pydantic.generatesAliases
		m.forbidsExtras = m.forbidsExtras || class.pydantic.forbidsExtras
		m.takesExtras = m.takesExtras || class.pydantic.takesExtras
	}
	return m, isSettings, found
}

// modelArgument covers a value that a model may convert to its field's type.
func modelArgument(r *quietReview, d model.Diagnostic) ruling {
	given := r.marked(d).Up()
	if !given.Is("keyword_argument") || given.Child("value").Is("none") {
		return ruling{}
	}
	if _, _, isModel := r.calledModel(given.Up().Up()); isModel {
		return ruling{unknowable: "pydantic may convert it"}
	}
	return ruling{}
}

// modelCall covers the keywords that a model takes or does without, though the checker thinks otherwise.
func modelCall(r *quietReview, d model.Diagnostic) ruling {
	call := r.marked(d)
	isKeyword := call.Up().Is("keyword_argument") && call.Field == "name"
	if isKeyword {
		call = call.Within("call")
	}
	if !call.Is("call") || !isKeyword && !strings.Contains(d.Message, "missing for") {
		return ruling{}
	}
	m, isSettings, isModel := r.calledModel(call)
	switch names := quoted(d, 0); {
	case !isModel || len(names) == 0:
		return ruling{}
	case isKeyword && (m.takes(names[0]) || isSettings && strings.HasPrefix(names[0], "_")):
		return ruling{right: true}
	case isKeyword && r.isTest(r.Path) && m.ignores(names[0]) && !isSettings:
		return ruling{unknowable: "pydantic ignores it"}
	case isKeyword:
		return ruling{}
	default:
		isMissing := func(name string) bool { return !m.doesWithout(name, call) }
		return ruling{right: isSettings || !slices.ContainsFunc(names, isMissing)}
	}
}

func (m pydanticModel) takes(keyword string) bool {
	return m.takesExtras || slices.ContainsFunc(m.fields, func(field pydanticField) bool {
		return m.byName && field.name == keyword || m.generatesAliases && sameButForCase(field.name, keyword)
	})
}

// ignores reports whether a keyword is dropped without an error, and is no slip for a field's name.
func (m pydanticModel) ignores(keyword string) bool {
	isMeant := func(field pydanticField) bool { return resembles(field.name, keyword) }
	return !m.forbidsExtras && !slices.ContainsFunc(m.fields, isMeant)
}

// doesWithout reports whether a parameter has a default, or is given under another name.
func (m pydanticModel) doesWithout(parameter string, call *syntax.Node) bool {
	i := slices.IndexFunc(m.fields, func(f pydanticField) bool { return f.name == parameter || f.alias == parameter })
	if i < 0 {
		return false
	}
	field := m.fields[i]
	isGiven := func(given *syntax.Node) bool {
		name := given.Child("name").Text()
		return m.byName && name == field.name || m.generatesAliases && sameButForCase(name, field.name)
	}
	return field.hasDefault || slices.ContainsFunc(call.Child("arguments").All("keyword_argument"), isGiven)
}

func sameButForCase(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

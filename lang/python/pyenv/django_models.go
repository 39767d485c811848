package pyenv

import (
	"cmp"
	"slices"
	"strings"
)

// What the stubs call request.user and get_user_model(), not knowing the project's model.
var userTypes = []string{"_User", "_AnyUser", "AbstractBaseUser", "AnonymousUser"}

// has reports whether Django gives an attribute to a type, written as Pyright prints it.
func (m *modelIndex) has(printed, attribute string) bool {
	printed = strings.TrimPrefix(printed, "type[")
	name, parameters, _ := strings.Cut(strings.TrimRight(printed, "*]"), "[")
	names, _ := m.lineage(name)
	isA := func(suffix string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch {
	case slices.Contains(userTypes, name):
		return m.declares(m.userModel(), attribute) || m.generates(m.userModel(), attribute)
	case name == "WithAnnotations":
		model, _, _ := strings.Cut(parameters, ",")
		return m.annotates(attribute) || m.generates(model, attribute)
	case isA("Manager"):
		return m.copiedFromQuerySet(parameters, attribute)
	case isA("Request"):
		return m.setsOnRequest(attribute) || m.generates(name, attribute)
	}
	return m.generates(name, attribute)
}

func (m *modelIndex) declares(name, attribute string) bool {
	_, classes := m.lineage(name)
	return anyDeclares(classes, attribute)
}

func anyDeclares(classes []*pythonClass, attribute string) bool {
	return slices.ContainsFunc(classes, func(class *pythonClass) bool { return slices.Contains(class.members, attribute) })
}

// copiedFromQuerySet covers as_manager() and from_queryset(). The manager's type
// names its query set at times; else any of the project's may be the one.
func (m *modelIndex) copiedFromQuerySet(parameters, attribute string) bool {
	querySets := m.descendants("QuerySet")
	_, named, _ := strings.Cut(parameters, ", ")
	if slices.ContainsFunc(querySets, func(class *pythonClass) bool { return class.name == named }) {
		return m.declares(named, attribute)
	}
	return anyDeclares(querySets, attribute)
}

// generates reports whether a model gets an attribute that its source does not show.
// What the model itself explains comes first, since that takes the fewest files.
func (m *modelIndex) generates(name, attribute string) bool {
	names, classes := m.lineage(name)
	var fields []modelField
	for _, class := range classes {
		fields = append(fields, class.fields...)
	}
	if !slices.Contains(names, "Model") && !slices.ContainsFunc(fields, modelField.isRelation) {
		return m.relatesTo(names, attribute)
	}
	if attribute == "id" {
		hasOtherKey := slices.ContainsFunc(fields, func(field modelField) bool { return field.primary })
		return !hasOtherKey || len(m.named(name)) > 1
	}
	parent, isLink := strings.CutSuffix(strings.TrimSuffix(attribute, "_id"), "_ptr")
	if isLink && slices.ContainsFunc(names[1:], func(base string) bool { return strings.ToLower(base) == parent }) {
		return true
	}
	return slices.ContainsFunc(fields, func(field modelField) bool { return field.adds(attribute) }) ||
		m.relatesTo(names, attribute) || m.annotates(attribute)
}

func (f modelField) isRelation() bool {
	return strings.HasSuffix(f.kind, "ForeignKey") || containsAny(f.kind, "OneToOne", "ManyToMany")
}

// adds reports whether a field gives its own model an attribute.
func (f modelField) adds(attribute string) bool {
	switch attribute {
	case f.name + "_id":
		return f.isRelation() && !strings.Contains(f.kind, "ManyToMany")
	case "get_" + f.name + "_display":
		return f.choices
	case "get_next_by_" + f.name, "get_previous_by_" + f.name:
		return strings.HasPrefix(f.kind, "Date")
	}
	return false
}

// relatesTo reports whether attribute leads back from one of the targets to a
// model that refers to it or extends its table.
func (m *modelIndex) relatesTo(targets []string, attribute string) bool {
	if slices.ContainsFunc(targets, func(target string) bool { return m.isExtendedAs(target, attribute) }) {
		return true
	}
	if slices.Contains(targets, m.userModel()) {
		// These are the usual names for get_user_model().
		targets = append(slices.Clone(targets), userModelSetting, "User", "UserModel")
	}
	for _, model := range m.withRelations() {
		if model.abstract {
			continue
		}
		for _, field := range m.relations(model) {
			if field.target == "self" {
				field.target = model.name
			}
			if slices.Contains(targets, field.target) && model.accessor(field) == attribute {
				return true
			}
		}
	}
	return false
}

// isExtendedAs reports whether attribute leads from a model with a table to a model that extends it.
func (m *modelIndex) isExtendedAs(name, attribute string) bool {
	hasTable := func(class *pythonClass) bool { return !class.abstract && len(class.fields) > 0 }
	if !slices.ContainsFunc(m.named(name), hasTable) {
		return false
	}
	return slices.ContainsFunc(m.subclasses(name), func(child *pythonClass) bool {
		return !child.abstract && strings.ToLower(child.name) == attribute
	})
}

// relations are a model's own, and those that it takes from abstract bases.
func (m *modelIndex) relations(model *pythonClass) []modelField {
	var fields []modelField
	classes := []*pythonClass{model}
	for i := 0; i < len(classes); i++ {
		for _, field := range classes[i].fields {
			if field.isRelation() {
				field.relatedName = cmp.Or(field.relatedName, model.relatedName, classes[i].relatedName)
				fields = append(fields, field)
			}
		}
		for _, base := range classes[i].bases {
			for _, class := range m.named(base) {
				if class.abstract && !slices.Contains(classes, class) {
					classes = append(classes, class)
				}
			}
		}
	}
	return fields
}

// accessor is the name of a relation's far end.
func (c *pythonClass) accessor(field modelField) string {
	lower := strings.ToLower(c.name)
	switch {
	case field.relatedName != "":
		placeholders := strings.NewReplacer("%(class)s", lower, "%(model_name)s", lower, "%(app_label)s", appLabel(c.path))
		return placeholders.Replace(field.relatedName)
	case strings.Contains(field.kind, "OneToOne"):
		return lower
	}
	return lower + "_set"
}

// field describes the fields of this name in one class, or with no owner in any model.
func (m *modelIndex) field(owner, name string) (nullable, reassigned bool) {
	var classes []*pythonClass
	if owner == "" {
		classes = m.withField(name)
	} else {
		_, classes = m.lineage(owner)
	}
	for _, class := range classes {
		for _, field := range class.fields {
			if field.name == name {
				nullable = nullable || field.nullable
				reassigned = reassigned || slices.Contains(class.assigned, name)
			}
		}
	}
	return nullable, reassigned
}

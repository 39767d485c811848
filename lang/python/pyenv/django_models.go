package pyenv

import (
	"cmp"
	"slices"
	"strings"
)

// modelIndex joins the facts of all files. Classes are known by bare name, as
// they are in Pyright's messages, so namesakes pool their attributes.
type modelIndex struct {
	classes     map[string][]*pythonClass
	annotations map[string]bool
	onRequest   map[string]bool
	userModel   string
}

func newModelIndex(files map[string]scannedFile) *modelIndex {
	index := &modelIndex{classes: map[string][]*pythonClass{}, annotations: map[string]bool{}, onRequest: map[string]bool{}}
	for _, file := range files {
		for _, class := range file.classes {
			index.classes[class.name] = append(index.classes[class.name], class)
		}
		for _, name := range file.annotations {
			index.annotations[name] = true
		}
		for _, name := range file.onRequest {
			index.onRequest[name] = true
		}
		index.userModel = max(index.userModel, file.userModel)
	}
	index.userModel = cmp.Or(index.userModel, "User")
	return index
}

// lineage is the names of a class and of all its bases, and those that were scanned.
func (m *modelIndex) lineage(name string) (names []string, classes []*pythonClass) {
	names = []string{name}
	for i := 0; i < len(names); i++ {
		for _, class := range m.classes[names[i]] {
			classes = append(classes, class)
			names = distinct(append(names, class.bases...))
		}
	}
	return names, classes
}

func (m *modelIndex) declares(name, attribute string) bool {
	_, classes := m.lineage(name)
	return slices.ContainsFunc(classes, func(class *pythonClass) bool { return slices.Contains(class.members, attribute) })
}

// What the stubs call request.user and get_user_model(), not knowing the project's model.
var userTypes = []string{"_User", "_AnyUser", "AbstractBaseUser", "AnonymousUser"}

// has reports whether Django gives an attribute to a type, written as Pyright prints it.
func (m *modelIndex) has(printed, attribute string) bool {
	printed = strings.TrimPrefix(printed, "type[")
	name, parameters, _ := strings.Cut(strings.TrimRight(printed, "*]"), "[")
	names, _ := m.lineage(name)
	switch {
	case slices.Contains(userTypes, name):
		return m.declares(m.userModel, attribute) || m.generates(m.userModel, attribute)
	case name == "WithAnnotations":
		model, _, _ := strings.Cut(parameters, ",")
		return m.annotations[attribute] || m.generates(model, attribute)
	case slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, "Manager") }):
		return m.copiedFromQuerySet(parameters, attribute)
	case slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, "Request") }):
		return m.onRequest[attribute] || m.generates(name, attribute)
	}
	return m.generates(name, attribute)
}

// copiedFromQuerySet covers as_manager() and from_queryset(). The manager's type
// names its query set at times; else any of the project's may be the one.
func (m *modelIndex) copiedFromQuerySet(parameters, attribute string) bool {
	isQuerySet := func(name string) bool {
		names, _ := m.lineage(name)
		return name != "QuerySet" && slices.Contains(names, "QuerySet")
	}
	if _, named, found := strings.Cut(parameters, ", "); found && isQuerySet(named) {
		return m.declares(named, attribute)
	}
	for name, classes := range m.classes {
		if slices.ContainsFunc(classes, func(class *pythonClass) bool { return slices.Contains(class.members, attribute) }) && isQuerySet(name) {
			return true
		}
	}
	return false
}

// generates reports whether a model gets an attribute that its source does not show.
func (m *modelIndex) generates(name, attribute string) bool {
	names, classes := m.lineage(name)
	if m.relatesTo(names, attribute) {
		return true
	}
	var fields []modelField
	for _, class := range classes {
		fields = append(fields, class.fields...)
	}
	if !slices.Contains(names, "Model") && !slices.ContainsFunc(fields, modelField.isRelation) {
		return false
	}
	if attribute == "id" {
		return !slices.ContainsFunc(fields, func(field modelField) bool { return field.primary }) || len(m.classes[name]) > 1
	}
	parent, isLink := strings.CutSuffix(strings.TrimSuffix(attribute, "_id"), "_ptr")
	return m.annotations[attribute] ||
		isLink && slices.ContainsFunc(names[1:], func(base string) bool { return strings.ToLower(base) == parent }) ||
		slices.ContainsFunc(fields, func(field modelField) bool { return field.adds(attribute) })
}

func (f modelField) isRelation() bool {
	return strings.HasSuffix(f.kind, "ForeignKey") || strings.Contains(f.kind, "OneToOne") || strings.Contains(f.kind, "ManyToMany")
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
	if slices.Contains(targets, m.userModel) {
		targets = append(slices.Clone(targets), userModelSetting, "User", "UserModel") // the usual names for get_user_model()
	}
	for name, namesakes := range m.classes {
		for _, model := range namesakes {
			if model.abstract {
				continue
			}
			if strings.ToLower(name) == attribute && m.extendsTable(model, targets) {
				return true
			}
			for _, field := range m.relations(model) {
				if field.target == "self" {
					field.target = name
				}
				if slices.Contains(targets, field.target) && model.accessor(field) == attribute {
					return true
				}
			}
		}
	}
	return false
}

func (m *modelIndex) extendsTable(model *pythonClass, targets []string) bool {
	return slices.ContainsFunc(model.bases, func(base string) bool {
		return slices.Contains(targets, base) && slices.ContainsFunc(m.classes[base], func(class *pythonClass) bool {
			return !class.abstract && len(class.fields) > 0
		})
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
			for _, class := range m.classes[base] {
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
		return strings.NewReplacer("%(class)s", lower, "%(model_name)s", lower, "%(app_label)s", c.app).Replace(field.relatedName)
	case strings.Contains(field.kind, "OneToOne"):
		return lower
	}
	return lower + "_set"
}

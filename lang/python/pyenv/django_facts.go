package pyenv

import (
	"cmp"
	"path/filepath"
	"strings"

	"codeintel/internal/syntax"
)

const userModelSetting = "AUTH_USER_MODEL"

// djangoUses are the statements of a file, outside its models, that make Django add attributes.
type djangoUses struct {
	annotations []string // names given to annotate() or to_attr
	onRequest   []string // names that middleware sets on a request
	userModel   string   // AUTH_USER_MODEL's class
}

// djangoModel is what Django reads from a class's body.
type djangoModel struct {
	fields      []modelField
	relatedName string // Meta.default_related_name
	abstract    bool
}

type modelField struct {
	name, kind string // kind is the field's class, such as ForeignKey
	// target is the related class, "self", or userModelSetting.
	target, relatedName        string
	primary, choices, nullable bool
}

func readDjangoUses(tree *syntax.Node) djangoUses {
	uses := djangoUses{onRequest: attributesSet(tree, "request", "self.request")}
	for _, value := range givenValues(tree, userModelSetting) {
		// The last string is also the default in env("USER_MODEL", "shop.Member").
		for _, name := range value.Find("string") {
			uses.userModel = lastName(name)
		}
	}
	for _, call := range tree.Find("call") {
		switch calleeName(call) {
		case "setattr":
			if argument(call, 0).Text() == "request" {
				uses.onRequest = append(uses.onRequest, literal(argument(call, 1)))
			}
		case "Prefetch":
			uses.annotations = append(uses.annotations, literal(keyword(call, "to_attr")))
		case "annotate":
			uses.annotations = append(uses.annotations, annotationNames(call)...)
		}
	}
	return uses
}

// annotationNames gives total for total=Sum("price"), and line__count for Count("line").
func annotationNames(call *syntax.Node) []string {
	var names []string
	for _, given := range operands(call.Child("arguments")) {
		if given.Is("keyword_argument") {
			names = append(names, given.Child("name").Text())
		} else if field := literal(argument(given, 0)); field != "" {
			names = append(names, field+"__"+strings.ToLower(calleeName(given)))
		}
	}
	return names
}

func readDjangoModel(body *syntax.Node) djangoModel {
	var model djangoModel
	for _, inner := range definitions(body, "class_definition") {
		if inner.Child("name").Text() == "Meta" {
			model.abstract = assigned(inner.Child("body"), "abstract").Is("true")
			model.relatedName = literal(assigned(inner.Child("body"), "default_related_name"))
		}
	}
	for _, assignment := range assignments(body) {
		call := unwrapped(assignment.Child("right"))
		kind := calleeName(call)
		if !strings.HasSuffix(kind, "Field") && !strings.HasSuffix(kind, "ForeignKey") {
			continue
		}
		model.fields = append(model.fields, modelField{
			name:        assignment.Child("left").Text(),
			kind:        kind,
			target:      modelName(cmp.Or(keyword(call, "to"), argument(call, 0))),
			relatedName: literal(keyword(call, "related_name")),
			primary:     keyword(call, "primary_key").Is("true"),
			choices:     keyword(call, "choices") != nil,
			nullable:    keyword(call, "null").Is("true"),
		})
	}
	return model
}

// modelName is the bare name of the class that an expression stands for.
func modelName(expression *syntax.Node) string {
	if calleeName(expression) == "get_user_model" {
		return userModelSetting
	}
	return lastName(expression)
}

// appLabel is the label of the app that holds a file.
func appLabel(path string) string {
	dir := filepath.Dir(path)
	if filepath.Base(dir) == "models" {
		dir = filepath.Dir(dir)
	}
	return strings.ToLower(filepath.Base(dir))
}

// spellings say, from a file's text alone, what parsing it could tell of the models.
// They may promise too much, which costs only a parse.
type spellings struct {
	headers                                  string // from each "class " to the end of its header
	fields, relations, annotations, settings bool
}

func readSpellings(content string) spellings {
	var headers strings.Builder
	for rest := content; strings.Contains(rest, "class "); {
		rest = rest[strings.Index(rest, "class "):]
		end := headerEnd(rest)
		headers.WriteString(rest[:end])
		rest = rest[end:]
	}
	declares := headers.Len() > 0
	return spellings{
		headers:     headers.String(),
		fields:      declares && containsAny(content, "Field", "ForeignKey"),
		relations:   declares && containsAny(content, "ForeignKey", "OneToOne", "ManyToMany"),
		annotations: containsAny(content, "annotate", "Prefetch"),
		settings:    strings.Contains(content, userModelSetting),
	}
}

// headerEnd is the end of the first line that ends in a colon, before which a header has ended.
func headerEnd(content string) int {
	end := 0
	for line := range strings.Lines(content) {
		end += len(line)
		if strings.HasSuffix(strings.TrimSpace(line), ":") {
			break
		}
	}
	return end
}

func containsAny(content string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(content, part) {
			return true
		}
	}
	return false
}

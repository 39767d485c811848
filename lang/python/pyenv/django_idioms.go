package pyenv

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

var (
	// WithAnnotations[Model, Names] is written for mypy's plugin; a form takes any dict of files.
	documentedUse = regexp.MustCompile(
		`^Too many type arguments provided for "[^"]*@WithAnnotations\]?"; expected 1 but received 2` +
			`|^Argument of type "dict\[str, \w*File(?:\[\w+\])?\]" cannot be assigned to parameter "files" of type "_FilesT`)
	replacedProperty = regexp.MustCompile(`^Type ".*" is not assignable to declared type "property"`)
	fieldOption      = regexp.MustCompile(
		`^Argument of type ".*" cannot be assigned to parameter "(\w+)" of type "(.*)" in function "__init__"`)
	settingsImport = regexp.MustCompile(`^(?:Import )?"(?:[\w.]*\.)?(local_settings|settings_local|local)" ` +
		`(?:could not be resolved|is unknown import symbol)`)

	viewSettings = []string{"self.model", "self.queryset", "self.form_class"}
)

// usedAsDocumented covers uses that Django means and its stubs cannot express.
func usedAsDocumented(r *djangoReview, d model.Diagnostic) ruling {
	if replacedProperty.MatchString(d.Message) {
		return ruling{right: r.marked(d).Within("block").Up().Is("class_definition")}
	}
	return ruling{right: documentedUse.MatchString(d.Message)}
}

// viewSetting covers self.model in a view that sets it; the stubs say that it may be None.
func viewSetting(r *djangoReview, d model.Diagnostic) ruling {
	if !memberOfNone.MatchString(d.Message) {
		return ruling{}
	}
	setting := r.receiver(d)
	if !slices.Contains(viewSettings, setting.Text()) {
		return ruling{}
	}
	value := assigned(setting.Within("class_definition").Child("body"), lastName(setting))
	return ruling{right: value != nil && len(value.Find("none")) == 0}
}

// registeredAdmin covers the members of the project's admin classes on what the admin site returns.
func registeredAdmin(r *djangoReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil || !strings.HasPrefix(unknown[2], "ModelAdmin[") {
		return ruling{}
	}
	for _, admin := range r.models().descendants("ModelAdmin") {
		if r.models().declares(admin.name, unknown[1]) {
			return ruling{unknowable: "an admin class of the project has it; which one is registered shows only at run time"}
		}
	}
	return ruling{}
}

// untypedFieldOption covers a field class without annotations, where Pyright takes
// the type of an option's default for the only one allowed.
func untypedFieldOption(r *djangoReview, d model.Diagnostic) ruling {
	option := fieldOption.FindStringSubmatch(d.Message)
	if option == nil {
		return ruling{}
	}
	callee := r.marked(d).Within("argument_list").Up().Child("function").Text()
	if !strings.HasSuffix(callee, "Field") {
		return ruling{}
	}
	if option[2] == "type[NOT_PROVIDED]" { // Django's mark for "no default"
		return ruling{right: true}
	}
	field := r.inStubs().class(r.Path, callee)
	if field == nil {
		return ruling{}
	}
	classes, _ := r.inStubs().lineage(field)
	i := slices.IndexFunc(classes, func(class *pythonClass) bool { return class.hasInit })
	if i < 0 || !slices.Contains(classes[i].untypedOptions, option[1]) {
		return ruling{}
	}
	return ruling{unknowable: field.name + " gives this option no type, so the checker guessed one from its default"}
}

// localSettings covers the settings file that each installation may add.
func localSettings(r *djangoReview, d model.Diagnostic) ruling {
	match := settingsImport.FindStringSubmatch(d.Message)
	if match == nil || match[1] == "local" && filepath.Base(filepath.Dir(r.Path)) != "settings" {
		return ruling{}
	}
	condition := r.marked(d).Within("block").Up().Child("condition")
	if r.importGuard(d) == nil && !strings.Contains(condition.Text(), match[1]) {
		return ruling{}
	}
	return ruling{unknowable: "these local settings are optional, and this checkout has none"}
}

// inferredDict covers a dict without an annotation that is given another kind of value,
// or passed as keywords. Pyright holds it to the values that it began with.
func inferredDict(r *djangoReview, d model.Diagnostic) ruling {
	if d.Code != "reportArgumentType" {
		return ruling{}
	}
	marked := r.marked(d)
	var dict *syntax.Node
	switch {
	case marked.Up().Is("dictionary_splat"):
		dict = marked
	case strings.Contains(d.Message, `parameter "value"`):
		target := marked.Within("assignment").Child("left")
		if target.Is("subscript") && target.Start == marked.Start {
			dict = target.Child("value")
		}
	}
	if !dict.Is("identifier") || !isBareDict(r.tree(), dict) {
		return ruling{}
	}
	return ruling{unknowable: dict.Text() + " has no annotation, so the checker guessed the type of its values"}
}

// isBareDict reports whether a name was last given a dict display, and is nowhere annotated.
func isBareDict(tree, name *syntax.Node) bool {
	for _, parameter := range tree.Find("typed_parameter", "typed_default_parameter") {
		if names := parameter.Find("identifier"); len(names) > 0 && names[0].Text() == name.Text() {
			return false
		}
	}
	isDisplay := false
	for _, assignment := range tree.Find("assignment") {
		switch {
		case assignment.Child("left").Text() != name.Text():
		case assignment.Child("type") != nil:
			return false
		case assignment.End <= name.Start:
			isDisplay = assignment.Child("right").Is("dictionary", "dictionary_comprehension")
		}
	}
	return isDisplay
}

package pyenv

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
)

var (
	// WithAnnotations[Model, Names] is written for mypy's plugin; a form takes any dict of files.
	documentedUse = regexp.MustCompile(`^Too many type arguments provided for "[^"]*@WithAnnotations\]?"; expected 1 but received 2` +
		`|^Argument of type "dict\[str, \w*File(?:\[\w+\])?\]" cannot be assigned to parameter "files" of type "_FilesT`)
	replacedProperty = regexp.MustCompile(`^Type ".*" is not assignable to declared type "property"`)
	viewSettingRead  = regexp.MustCompile(`(?:^|[^\w.])self\.(model|queryset|form_class)\s*\.\s*$`)
	fieldOption      = regexp.MustCompile(`^Argument of type ".*" cannot be assigned to parameter "(\w+)" of type "(.*)" in function "__init__"`)
	unpackedDict     = regexp.MustCompile(`[(,]\s*\*\*$`)
	storedItem       = regexp.MustCompile(`^(\w+)\[[^\]]*\]\s*=[^=]`)
	settingsImport   = regexp.MustCompile(`^(?:Import )?"(?:[\w.]*\.)?(local_settings|settings_local|local)" (?:could not be resolved|is unknown import symbol)`)
)

// usedAsDocumented covers uses that Django means and its stubs cannot express.
func usedAsDocumented(_ *djangoReview, d model.Diagnostic, at place) ruling {
	inClassBody := len(at.blocks) > 0 && classLine.MatchString(at.blocks[0].code)
	return ruling{right: documentedUse.MatchString(d.Message) || inClassBody && replacedProperty.MatchString(d.Message)}
}

// viewSetting covers self.model in a view that sets it; the stubs say that it may be None.
func viewSetting(r *djangoReview, d model.Diagnostic, at place) ruling {
	if !memberOfNone.MatchString(d.Message) {
		return ruling{}
	}
	read := viewSettingRead.FindStringSubmatch(at.before)
	name, header := at.class()
	if read == nil || name == "" {
		return ruling{}
	}
	body, _ := r.body(header)
	return ruling{right: slices.ContainsFunc(body, func(s statement) bool {
		set := keyword.FindStringSubmatch(s.code)
		return set != nil && set[1] == read[1] && !strings.Contains(set[2], "None")
	})}
}

// registeredAdmin covers the members of the project's admin classes on what the admin site returns.
func registeredAdmin(r *djangoReview, d model.Diagnostic, _ place) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil || !strings.HasPrefix(unknown[2], "ModelAdmin[") {
		return ruling{}
	}
	for name := range r.models().classes {
		if names, _ := r.models().lineage(name); slices.Contains(names, "ModelAdmin") && r.models().declares(name, unknown[1]) {
			return ruling{doubt: "an admin class of the project has it; which one is registered shows only at run time"}
		}
	}
	return ruling{}
}

// untypedFieldOption covers a field class without annotations, where Pyright takes
// the type of an option's default for the only one allowed.
func untypedFieldOption(r *djangoReview, d model.Diagnostic, at place) ruling {
	option := fieldOption.FindStringSubmatch(d.Message)
	if option == nil || !strings.HasSuffix(at.callee(), "Field") {
		return ruling{}
	}
	if option[2] == "type[NOT_PROVIDED]" { // Django's mark for "no default"
		return ruling{right: true}
	}
	field := r.stubs().find(r.Path, at.callee())
	if field == nil {
		return ruling{}
	}
	classes, _ := r.stubs().lineage(field)
	i := slices.IndexFunc(classes, func(class *pythonClass) bool { return len(class.parameters) > 0 })
	if i >= 0 && slices.ContainsFunc(classes[i].parameters, func(written string) bool {
		untyped := keyword.FindStringSubmatch(written)
		return untyped != nil && untyped[1] == option[1]
	}) {
		return ruling{doubt: field.name + " gives this option no type, so the checker guessed one from its default"}
	}
	return ruling{}
}

// localSettings covers the settings file that each installation may add.
func localSettings(r *djangoReview, d model.Diagnostic, at place) ruling {
	match := settingsImport.FindStringSubmatch(d.Message)
	if match == nil || len(at.blocks) == 0 || match[1] == "local" && filepath.Base(filepath.Dir(r.Path)) != "settings" {
		return ruling{}
	}
	if _, guarded := r.importGuard(d); guarded || strings.HasPrefix(at.blocks[0].code, "if ") && strings.Contains(at.blocks[0].code, match[1]) {
		return ruling{doubt: "these local settings are optional, and this checkout has none"}
	}
	return ruling{}
}

// inferredDict covers a dict without an annotation that is given another kind of value,
// or passed as keywords. Pyright holds it to the values that it began with.
func inferredDict(r *djangoReview, d model.Diagnostic, at place) ruling {
	name := ""
	switch stored := storedItem.FindStringSubmatch(at.code); {
	case d.Code != "reportArgumentType":
	case unpackedDict.MatchString(at.before):
		name = at.marked
	case stored != nil && strings.TrimSpace(at.before) == "" && strings.Contains(d.Message, `parameter "value"`):
		name = stored[1]
	}
	if name == "" {
		return ruling{}
	}
	annotated := regexp.MustCompile(`(?:^|[(,*]\s*)` + regexp.QuoteMeta(name) + `\s*:`)
	literal := false
	for _, s := range r.statements() {
		if annotated.MatchString(s.code) {
			return ruling{}
		}
		if set := keyword.FindStringSubmatch(s.code); set != nil && set[1] == name && s.start < at.start {
			literal = strings.HasPrefix(set[2], "{")
		}
	}
	if !literal {
		return ruling{}
	}
	return ruling{doubt: name + " has no annotation, so the checker guessed the type of its values"}
}

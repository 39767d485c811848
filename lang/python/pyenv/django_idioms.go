package pyenv

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
)

var (
	// WithAnnotations[Model, Names] is written for mypy's plugin; a form takes any dict of files.
	documentedUse = lazy.MustCompile(
		`^Too many type arguments provided for "[^"]*@WithAnnotations\]?"; expected 1 but received 2` +
			`|^Argument of type "dict\[str, \w*File(?:\[\w+\])?\]" cannot be assigned to parameter "files" of type "_FilesT`)
	replacedProperty = lazy.MustCompile(`^Type ".*" is not assignable to declared type "property"`)
	fieldOption      = lazy.MustCompile(
		`^Argument of type ".*" cannot be assigned to parameter "(\w+)" of type "(.*)" in function "__init__"`)
	settingsImport = lazy.MustCompile(`^(?:Import )?"(?:[\w.]*\.)?(local_settings|settings_local|local)" ` +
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

// defaultOption covers a field's default, for which Django's own mark of having none is taken to be the type.
func defaultOption(_ *djangoReview, d model.Diagnostic) ruling {
	option := fieldOption.FindStringSubmatch(d.Message)
	return ruling{right: option != nil && option[2] == "type[NOT_PROVIDED]"}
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

package pynames

import (
	"slices"
	"strings"

	"codeintel/internal/names"
)

// followType takes the objects of a class to what is declared to hold them.
func followType(s *names.Survey, v names.Value) []names.Step {
	if v.Form != names.Definition && v.Form != names.Ancestor || v.Returned {
		return nil
	}
	v.Form = names.Instance
	annotation := v.Node
	for ; annotation.Within("type") != nil; annotation = annotation.Up() {
		generic := annotation.Up()
		if !generic.Is("generic_type", "subscript") || generic.Children[0] == annotation {
			continue
		}
		switch name := lastName(generic.Children[0]).Text(); {
		case name == "Callable":
			return nil
		case strings.EqualFold(name, "type"):
			v.Form = names.Definition
		case !slices.Contains(sameTypes, name):
			v.Wrap = max(v.Wrap, names.Collected)
		}
	}
	declared := annotation.Up()
	switch {
	case declared.Is("function_definition"):
		return returned(v, declared)
	case !declared.Is("assignment"):
		return bind(v, parameterName(declared))
	}
	steps := bind(v, declared.Child("left"))
	if owner := scopeOf(declared); owner.Is("class_definition") && s.ShowsData(v) {
		steps = append(steps, intoClass(v.As(names.Definition).Wrapped(names.Enclosed), owner)...)
	}
	return steps
}

func followImport(v names.Value) []names.Step {
	path, statement := v.Node.Up(), v.Node.Within("import_statement", "import_from_statement")
	isSource := path.Field == "module_name" || path.Up().Field == "module_name"
	switch {
	case v.Node.Field == "alias", path.End != v.Node.End:
		return nil
	case isSource && len(statement.All("wildcard_import")) > 0:
		return v.To(names.Imports, v.File.Tree)
	case isSource:
		return nil
	case path.Up().Is("aliased_import"):
		return v.ToVariable(path.Up().Child("alias").Text(), v.File.Tree)
	case v.Form == names.Module:
		return v.To(names.Binds, v.Node)
	}
	return nil
}

// followModuleName serves import_module("a.b").
func followModuleName(s *names.Survey, v names.Value) []names.Step {
	use := v.File.UseOf(v.Node)
	if v.Form != names.Module || use.Callee != "import_module" ||
		!endsIn(withoutExtension(s.First().File.Path), v.Node.Text()) {
		return nil
	}
	return v.To(names.Reaches, callOf(use))
}

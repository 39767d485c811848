package tsnames

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/names"
)

// followType takes the objects of a type to what is declared to hold them.
func followType(s *names.Survey, v names.Value) []names.Step {
	n := v.Node
	if v.Form != names.Definition && v.Form != names.Ancestor || n.Field == "name" && !n.Up().Is("generic_type") {
		return nil
	}
	for n.Up().Is("generic_type", "type_arguments", "union_type", "intersection_type", "parenthesized_type",
		"array_type", "tuple_type", "readonly_type", "type_annotation") {
		n = n.Up()
		generic := lastName(n.Up()).Text()
		switch {
		case n.Is("array_type", "tuple_type"), n.Is("type_arguments") && collections.MatchString(generic):
			v.Wrap = max(v.Wrap, names.Collected)
		case n.Is("type_arguments") && n.Up().Is("generic_type") && !slices.Contains(sameTypes, generic):
			return nil
		}
	}
	declared, object := n.Up(), v.As(names.Instance)
	switch {
	case declared.Is("type_alias_declaration"):
		return v.To(names.Binds, declared.Child("name"))
	case declared.Is("extends_type_clause", "implements_clause") && v.Form == names.Definition:
		return intoType(v, declared.Within(ownerTypes...))
	case declared.Is("as_expression", "satisfies_expression", "call_expression", "new_expression"):
		return object.To(names.Reaches, declared)
	case n.Field == "return_type":
		return returned(object, declared)
	case declared.Is("required_parameter", "optional_parameter"):
		return bind(object, declared)
	case declared.Is("property_signature", "public_field_definition") && s.ShowsData(object):
		enclosing := intoType(v.Wrapped(names.Enclosed), ownerOf(declared))
		return append(bind(object, declared.Child("name")), enclosing...)
	}
	return bind(object, declared.Child("name"))
}

// followSpecifier takes a module to what an import makes of it as a whole.
func followSpecifier(s *names.Survey, v names.Value) (steps []names.Step) {
	literal, path := v.Node.Up(), v.Node.Text()
	if !isSpecifier(literal) || !mayName(v.File, path, s.First().File.Path) {
		return nil
	}
	statement, call := literal.Up(), literal.Up().Up()
	switch {
	case statement.Is("export_statement") && len(statement.All("'*'")) > 0:
		return v.To(names.Imports, v.File.Tree)
	case literal.Field == "source" && v.Form == names.Module:
		for _, namespace := range statement.Find("namespace_import", "namespace_export", "import_require_clause") {
			steps = append(steps, v.To(names.Binds, names.Nth(namespace.All("identifier"), 0))...)
		}
		return steps
	case strings.Contains(call.Child("function").Text(), "ock") && v.Form == names.Module:
		return mockedKeys(s, v, call)
	case names.Reads(call.Child("function"), "require", "import"):
		return v.To(names.Reaches, call)
	}
	return nil
}

// mayName reports whether an import's path may lead to a file, or to an index that may offer its exports.
func mayName(importer *names.File, path, file string) bool {
	if !isRelative(path) {
		return strings.Contains(path, "/")
	}
	target := filepath.Join(filepath.Dir(importer.Path), path)
	if slices.Contains(runtimeExtensions, filepath.Ext(target)) || filepath.Ext(target) == filepath.Ext(file) {
		target = stem(target)
	}
	return target == stem(file) || strings.HasPrefix(file, strings.TrimSuffix(target, "/index")+"/")
}

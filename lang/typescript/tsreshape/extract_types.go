package tsreshape

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

// signatureTypes are the annotations of an extracted function, each with its colon or brackets.
type signatureTypes struct {
	of                 map[string]string // by variable
	parameters, result string
	// imports are of types that the file has not named until now.
	imports []reshape.Import
}

func (e *extraction) types() (types signatureTypes, err error) {
	f := e.Selection.File
	types.of = map[string]string{}
	if !isTyped(f) {
		return types, nil
	}
	for _, v := range slices.Concat(e.fresh, e.declared) {
		types.of[v.Name] = declarationOf(v).Parent.Child("type").Text()
	}
	suggested := e.suggestion(&types)
	for _, v := range e.inputs {
		declaration := declarationOf(v)
		written := declaration.Parent.Child("type").Text()
		place := v.Where(func(ref *reshape.Ref) bool { return e.Holds(ref.Node) })[0].Node
		if e.Writes(v) { // it needs its whole type, and not what is known of it there
			place = declaration
		}
		switch i := slices.IndexFunc(suggested, func(p reshape.Parameter) bool { return p.Name == v.Name }); {
		case e.Writes(v) && written != "" && !declaration.Up().Is("optional_parameter"):
			types.of[v.Name] = written
		case i >= 0 && suggested[i].Type != "":
			types.of[v.Name] = oneLine(suggested[i].Type)
		default:
			types.of[v.Name] = typeIn(e.Hover(e.PlaceOf(f, place)), v.Name)
		}
		if types.of[v.Name] == "" {
			return types, e.Refuse(f, place, "the server gives no type for %s that could be written; extract it by hand", v.Name)
		}
	}
	// What is returned may have its type only from the function that returns it.
	if result := e.Function().Child("return_type"); e.returns && result.Is("type_annotation") &&
		e.awaits() == (len(e.Function().All("'async'")) > 0) && len(e.Function().All("'*'")) == 0 {
		types.result = result.Text()
	}
	if result := e.Function().Child("return_type"); !e.returnsNothing() && result.Is("type_annotation") &&
		len(e.Function().All("'*'", "'async'")) == 0 {
		types.result = ": { value" + result.Text() + " } | undefined"
	}
	types.parameters = e.typeParameters(types)
	return types, nil
}

func declarationOf(v *reshape.Variable) *node {
	return v.Where(func(ref *reshape.Ref) bool { return ref.Scope != nil })[0].Node
}

// suggestion gives the parameters of the function that the server would extract, and takes the imports that those need.
func (e *extraction) suggestion(types *signatureTypes) []reshape.Parameter {
	f := e.Selection.File
	if len(e.inputs) == 0 {
		return nil
	}
	other, name := e.Suggest(f, e.Statements[0].Start, e.Statements[len(e.Statements)-1].End)
	if other == nil {
		return nil
	}
	m := f.Lang.Modules(e.Draft, f)
	for _, imported := range m.Imports(other) {
		if imported.Local != "" && !imported.Offers && f.Lookup(imported.Local, nil).Scope == nil &&
			imported.Statement.Parent == other.Tree {
			imported.TypeOnly = true
			types.imports = append(types.imports, imported)
		}
	}
	made, _ := e.Extracted(other, name)
	return made.Parameters
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var (
	variableHover = lazy.MustCompile("(?s)(?:let|const|var|\\(parameter\\)) ([^\\s:]+?)\\??(: .*?)\\s*(?:```|$)")
	// bound is shown after a type parameter.
	bound  = lazy.MustCompile(`^(: \w+) extends [^?]*$`)
	elided = lazy.MustCompile(`\.\.\.( \d+ more|\s*[;>,}\]])`)
)

// typeIn reads the annotation of a variable from what the server shows for it, or gives "".
func typeIn(hover, name string) string {
	match := variableHover.FindStringSubmatch(hover)
	if match == nil || match[1] != name || elided.MatchString(match[2]) {
		return ""
	}
	return bound.ReplaceAllString(oneLine(match[2]), "$1")
}

// typeParameters copies those from around that the new function names, and that their own bounds do.
func (e *extraction) typeParameters(types signatureTypes) string {
	code := e.Selection.File.Text.Slice(e.Start, e.End) + types.result + joined(slices.Concat(e.inputs, e.fresh), types.of)
	var needed []string
	for owner := e.Statements[0].Parent; owner != nil &&
		(e.method == nil || owner != e.method.Parent); owner = owner.Parent {
		for _, parameter := range slices.Backward(reshape.Parts(owner.Child("type_parameters"))) {
			if names.Spells(code, parameter.Child("name").Text()) {
				needed, code = append(needed, parameter.Text()), code+" "+parameter.Text()
			}
		}
	}
	if len(needed) == 0 {
		return ""
	}
	slices.Reverse(needed)
	return "<" + strings.Join(needed, ", ") + ">"
}

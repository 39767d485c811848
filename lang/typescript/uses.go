package typescript

import (
	"context"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/lang"
)

var _ interface {
	lang.Modules
	lang.AnonymousEntries
} = Language{}

// IsAnonymous knows the server's name for a function that is passed to a call, such as: test("a") callback.
func (Language) IsAnonymous(entry string) bool { return strings.HasSuffix(entry, " callback") }

// Exports finds a file's default export, and whether it exports by CommonJS. Most files need no parse.
func (Language) Exports(ctx context.Context, f lang.SourceFile) (exports lang.Exports, err error) {
	spells := func(word string) bool { return text.IndexWord(f.Text.String(), word) >= 0 }
	if spells("exports") {
		exports.SecondSymbols, err = lang.FromTree(ctx, f, "CommonJS", exportsByCommonJS)
		if err != nil {
			return exports, err
		}
	}
	mayHaveDefault := spells("export") && spells("default") || strings.Contains(f.Text.String(), "export =")
	if !mayHaveDefault && !exports.SecondSymbols {
		return exports, nil
	}
	byDefault, err := lang.FromFacts(ctx, f, "default export", defaultExport)
	exports.HasDefault, exports.Default = byDefault.HasDefault, byDefault.Default
	return exports, err
}

func exportsByCommonJS(tree *syntax.Node) bool {
	return slices.ContainsFunc(tree.Find("member_expression"), func(member *syntax.Node) bool {
		return member.Text() == "module.exports" || member.Child("object").Text() == "exports"
	})
}

func defaultExport(file *facts.File) lang.Exports {
	for _, export := range file.Exports {
		if export.Name != "default" && export.Name != "=" {
			continue
		}
		found := lang.Exports{HasDefault: true}
		if value := file.Exprs[export.Value]; value.Op == facts.Defined {
			found.Default = file.Defs[value.N].Name
		}
		return found
	}
	return lang.Exports{HasDefault: file.Broken}
}

// Rebindings finds each `const { name } = await import(…)`.
func (Language) Rebindings(ctx context.Context, f lang.SourceFile, name string) ([]model.Offset, error) {
	content := f.Text.String()
	if !strings.Contains(content, "import(") || !strings.Contains(content, "await") {
		return nil, nil
	}
	taken, err := lang.FromTree(ctx, f, "dynamic imports", takenFromDynamicImports)
	return taken[name], err
}

func takenFromDynamicImports(tree *syntax.Node) map[string][]model.Offset {
	taken := map[string][]model.Offset{}
	for _, pattern := range tree.Find("object_pattern") {
		value := pattern.Up().Child("value")
		if pattern.Up().Is("assignment_expression") {
			value = pattern.Up().Child("right")
		}
		if len(value.Find("import")) == 0 {
			continue
		}
		for _, variable := range pattern.Find("shorthand_property_identifier_pattern") {
			name := strings.Clone(variable.Text())
			taken[name] = append(taken[name], variable.Start)
		}
	}
	return taken
}

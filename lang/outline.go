package lang

import (
	"context"
	"maps"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/namepath"
	"codeintel/internal/project"
)

// everyPart lists one part of each language that has it, in the order of their names.
func everyPart[Part any]() []Part {
	var parts []Part
	for _, name := range slices.Sorted(maps.Keys(registered)) {
		if part, found := partOf[Part](name); found {
			parts = append(parts, part)
		}
	}
	return parts
}

// ExtensionBlocks is the part of a language whose outlines have an entry for a block that adds members to a type.
type ExtensionBlocks interface {
	// ExtendedTypes replaces each such entry in a name path by the name of its type.
	ExtendedTypes(namePath string) string
}

// ParseNamePath reads a name path as a caller spells it, who may have copied it from any language's outline.
func ParseNamePath(spelt string) namepath.Path {
	file, name := namepath.CutFile(spelt)
	for _, part := range everyPart[ExtensionBlocks]() {
		name = part.ExtendedTypes(name)
	}
	for _, part := range everyPart[NameSpellings]() {
		name = part.PlainName(name)
	}
	if file != "" {
		name = file + ":" + name
	}
	return namepath.Parse(name)
}

// NameSpellings is the part of a language whose names may hold words that no declaration has.
type NameSpellings interface {
	// PlainName drops those words.
	PlainName(name string) string
}

// HasOverloads reports whether functions of one name are told apart by their parameters in a file's language.
// A header may be read as any language that can include it.
func HasOverloads(path string) bool {
	grammar, _ := catalog.GrammarFor(path)
	return GraphFamily(grammar.Family).Traits().Overloads || project.LanguageOf(path).Prototypes
}

// PartialOutlines is the part of a language whose servers leave declarations out of an outline, or misplace them.
type PartialOutlines interface {
	// CompleteOutline returns the outline as it should be. It may change its argument.
	CompleteOutline(ctx context.Context, f SourceFile, symbols []model.Symbol) []model.Symbol
}

// CompleteOutline mends a server's outline of a file, where its language knows how.
func CompleteOutline(ctx context.Context, f SourceFile, symbols []model.Symbol) []model.Symbol {
	if part, found := partFor[PartialOutlines](f.Path); found {
		return part.CompleteOutline(ctx, f, symbols)
	}
	return symbols
}

// ExtendedType is the type to which an outline's entry adds members, if it is such a block.
func ExtendedType(symbol model.Symbol) (name string, isBlock bool) {
	part, found := partFor[ExtensionBlocks](symbol.Path)
	if !found {
		return "", false
	}
	name = part.ExtendedTypes(symbol.Name)
	return name, name != symbol.Name
}

// AnonymousEntries is the part of a language whose outlines describe functions that have no name.
type AnonymousEntries interface {
	IsAnonymous(entry string) bool
}

// IsAnonymous reports whether an outline's entry is such a description. A component goes by its scripts' language.
func IsAnonymous(symbol model.Symbol) bool {
	grammar, _ := catalog.GrammarFor(symbol.Path)
	part, found := partOf[AnonymousEntries](grammar.Family)
	return found && part.IsAnonymous(symbol.Name)
}

// NamePathParts is what an outline's entry adds to the name paths of itself and its members.
func NamePathParts(symbol model.Symbol) []string {
	if extended, isBlock := ExtendedType(symbol); isBlock {
		return []string{extended}
	}
	if strings.ContainsAny(symbol.Name, "\"'`") || IsAnonymous(symbol) {
		return []string{symbol.Name} // a description, whose dots separate nothing
	}
	return namepath.Split(model.BareName(symbol.Name))
}

// ParsedDefinition is a definition as the parser sees it, with no server.
type ParsedDefinition struct {
	facts.Def
	NamePath string
}

// ParsedOutline is a file's definitions, apart from locals and parameters.
type ParsedOutline struct {
	Definitions []ParsedDefinition
	// Package is the package or namespace that the file declares.
	Package string
	// Broken: the file has syntax errors, so some may be missing.
	Broken bool
}

// Outline parses the file. It fails if the language has no grammar.
func (f SourceFile) Outline(ctx context.Context) (ParsedOutline, error) {
	return FromFacts(ctx, f, "outline", func(file *facts.File) ParsedOutline {
		outline := ParsedOutline{Package: file.Package, Broken: file.Broken}
		for i, def := range file.Defs {
			outline.Definitions = append(outline.Definitions, ParsedDefinition{def, file.NamePath(facts.DefID(i))})
		}
		return outline
	})
}

// IsPrototype reports whether a function is only announced on a line, in a language where that and its
// definition are one thing. In doubt it is not.
func IsPrototype(ctx context.Context, f SourceFile, line int) bool {
	if !project.LanguageOf(f.Path).Prototypes {
		return false
	}
	outline, err := f.Outline(ctx)
	if err != nil {
		return false
	}
	announced := false
	for _, d := range outline.Definitions {
		if int(d.NameLine) != line {
			continue
		}
		if d.Kind.IsCallable() && d.Flags&facts.Bodiless == 0 {
			return false
		}
		announced = true
	}
	return announced
}

// Statements is the part of a language whose server ends a variable's extent at its name.
type Statements interface {
	// StatementEnd is where the statement ends that declares the variable at an offset.
	StatementEnd(ctx context.Context, f SourceFile, name model.Offset) (model.Offset, error)
}

// DeclarationEnd is where the declaration of the variable at an offset ends. By default the parser's
// outline says so. Where that has no word on it, the result is the offset itself.
func DeclarationEnd(ctx context.Context, f SourceFile, name model.Offset) (model.Offset, error) {
	if part, found := partFor[Statements](f.Path); found {
		return part.StatementEnd(ctx, f, name)
	}
	outline, err := f.Outline(ctx)
	if model.Is(err, model.Unsupported) {
		return name, nil
	}
	for _, d := range outline.Definitions {
		if model.Offset(d.NameAt) == name {
			return model.Offset(d.End), nil
		}
	}
	return name, err
}

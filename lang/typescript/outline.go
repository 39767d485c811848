package typescript

import (
	"context"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/lang"
)

var _ interface {
	lang.PartialOutlines
	lang.NameSpellings
} = Language{}

// PlainName reads Class.prototype.method as Class.method.
func (Language) PlainName(name string) string { return strings.ReplaceAll(name, ".prototype.", ".") }

// hidesMembers spares most files a parse: it finds a type alias, or a function that is assigned to a member.
var hidesMembers = lazy.MustCompile(`\btype\s+[\w$]+\s*[<=]|\.[\w$]+\s*=\s*(?:async\b|function\b|\(|[\w$]+\s*=>)`)

// CompleteOutline adds the members of type aliases, and puts a function that is assigned to a member at its name.
func (Language) CompleteOutline(ctx context.Context, f lang.SourceFile, symbols []model.Symbol) []model.Symbol {
	if !hidesMembers.MatchString(f.Text.String()) {
		return symbols
	}
	parsed, _ := f.Outline(ctx) // without it, the server's word stands
	for _, d := range parsed.Definitions {
		switch {
		case d.Parent != facts.TopLevel && parsed.Definitions[d.Parent].Kind == facts.Alias:
			alias := symbolOf(f, parsed.Definitions[d.Parent])
			addMember(symbols, alias.Location, symbolOf(f, d))
		case d.Kind.IsCallable() && d.Flags&facts.Local == 0:
			moveToName(symbols, symbolOf(f, d))
		}
	}
	return symbols
}

func symbolOf(f lang.SourceFile, d lang.ParsedDefinition) model.Symbol {
	at := model.Offset(d.NameAt)
	name := f.Text.Location(f.Path, at, at+model.Offset(len(d.Name)))
	symbol := model.Symbol{Name: d.Name, Kind: "property", Location: name}
	if d.Kind.IsCallable() {
		symbol.Kind = "method"
	}
	symbol.Extent = model.Extent{Start: symbol.Start(), End: f.Text.Position(model.Offset(d.End))}
	return symbol
}

func addMember(level []model.Symbol, owner model.Location, member model.Symbol) {
	for i := range level {
		symbol := &level[i]
		isListed := func(child model.Symbol) bool { return child.Start() == member.Start() }
		switch {
		case symbol.Start() != owner.Start():
			addMember(symbol.Children, owner, member)
		case !slices.ContainsFunc(symbol.Children, isListed):
			member.Within = symbol.NamePath()
			symbol.Children = append(symbol.Children, member)
		}
	}
}

// moveToName mends the entry for a function, if the server put it at the keyword or the parameters.
func moveToName(level []model.Symbol, function model.Symbol) {
	for i := range level {
		symbol := &level[i]
		moveToName(symbol.Children, function)
		isMisplaced := symbol.Line != symbol.EndLine ||
			symbol.EndColumn-symbol.Column != function.EndColumn-function.Column
		if symbol.Name != function.Name || !isMisplaced || !function.Extent.Contains(symbol.End()) {
			continue
		}
		function.Within = symbol.Within
		symbol.Location = function.Location
		if function.Start().Compare(symbol.Extent.Start) < 0 {
			symbol.Extent.Start = model.Position{Line: function.Line, Column: 1}
		}
	}
}

package lang

import (
	"context"
	"fmt"
	"slices"

	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// State is the project before or after some changes.
type State struct {
	// Name is a path as answers show it.
	Name   func(path string) string
	Exists func(path string) bool
	Source func(path string) (file SourceFile, found bool)
	// Facts is nil for a file that is absent or cannot be parsed.
	Facts func(path string) *facts.File
}

// Tree is a file's text and syntax tree. The tree is nil if the file is absent or cannot be parsed.
func (s State) Tree(ctx context.Context, path string) (SourceFile, *syntax.Node) {
	file, found := s.Source(path)
	if !found {
		return file, nil
	}
	tree, _ := file.Parsers.Tree(ctx, path, file.Text.String())
	return file, tree
}

// Spells reports whether a file holds a word.
func (s State) Spells(path, word string) bool {
	file, found := s.Source(path)
	return found && text.IndexWord(file.Text.String(), word) >= 0
}

// Aftermath is some changes to the files of one language.
type Aftermath struct {
	Changed       []string
	Before, After State
	// OnlyRenames: one name is replaced by another, and no code comes, goes or moves.
	OnlyRenames bool
	// Affected lists the changed files that exist afterwards and their dependants, in any language.
	Affected func() []string
	// ImportRoots are the folders from which the checker resolves absolute imports.
	ImportRoots func() []string
}

// Revisions gives both sides of a changed file. They are nil unless both parse without error.
func (a Aftermath) Revisions(path string) (before, after *facts.File) {
	before, after = a.Before.Facts(path), a.After.Facts(path)
	if before == nil || after == nil || before.Broken || after.Broken {
		return nil, nil
	}
	return before, after
}

// Oversights is the part of a language whose checker is known to miss some of what a change breaks.
type Oversights interface {
	// Overlooked finds that, at its place in the later state. It adds to the checker's
	// findings, so it passes over what it cannot read, and reports nothing that was so before.
	Overlooked(ctx context.Context, a Aftermath) []model.Diagnostic
}

// Overlooked finds what a language's checker misses of some changes. By default that is nothing.
func Overlooked(ctx context.Context, language string, a Aftermath) []model.Diagnostic {
	if part, found := partOf[Oversights](language); found {
		return part.Overlooked(ctx, a)
	}
	return nil
}

// Finding is one of our own, on a range of a file.
func (f SourceFile) Finding(start, end model.Offset, severity model.Severity, code, message string) model.Diagnostic {
	return model.Diagnostic{
		Location: f.Text.Location(f.Path, start, end),
		Severity: severity, Code: code, Message: message, Source: "codeintel",
	}
}

// Calling is what it takes to follow a language's functions as values.
type Calling struct {
	// IgnoresSurplus: a function may be given more arguments than it declares.
	IgnoresSurplus bool
	// IsHandedOn reports whether the use of a name gives its value to other code, and does not call it.
	IsHandedOn func(name *syntax.Node) bool
	// Unchecked reports whether a file's checker can miss a call through a value.
	Unchecked func(path string) bool
}

// HandedOn finds the places that pass on a function whose earlier calls no longer fit it.
// Whatever receives it there may still call it the old way.
func (c Calling) HandedOn(ctx context.Context, a Aftermath) (found []model.Diagnostic) {
	for _, path := range a.Changed {
		for _, change := range a.SignatureChanges(ctx, path) {
			if !c.narrows(change) {
				continue
			}
			for _, user := range a.Affected() {
				if c.Unchecked(user) && a.Before.Spells(user, change.Def.Name) {
					found = append(found, c.handOvers(ctx, a.After, user, path, change.Def)...)
				}
			}
		}
	}
	return found
}

// narrows reports whether a function needs more arguments than before, or takes fewer.
func (c Calling) narrows(change SignatureChange) bool {
	takesFewer := change.Is.Most() < change.Was.Most() && !c.IgnoresSurplus
	return takesFewer || change.Is.Required() > change.Was.Required()
}

func (c Calling) handOvers(ctx context.Context, s State, user, home string, function facts.Def) []model.Diagnostic {
	known := s.Facts(user)
	isNamesake := func(def facts.Def) bool { return def.Name == function.Name && def.Parent == facts.TopLevel }
	if known == nil || user != home && slices.ContainsFunc(known.Defs, isNamesake) {
		return nil
	}
	file, tree := s.Tree(ctx, user)
	if tree == nil {
		return nil
	}
	message := fmt.Sprintf("%q has other parameters now, and is handed on here; "+
		"what receives it may still call it the old way", function.Name)
	var found []model.Diagnostic
	for at := range text.Occurrences(file.Text.String(), function.Name) {
		name := tree.At(model.Offset(at))
		if name.Text() == function.Name && c.IsHandedOn(name) {
			found = append(found, file.Finding(name.Start, name.End, model.Warning, "handed-on", message))
		}
	}
	return found
}

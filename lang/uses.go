package lang

import (
	"context"

	"codeintel/internal/model"
)

// Exports is what a file's way of exporting means for a search for the uses of its names.
type Exports struct {
	// HasDefault: importers can give something of the file any name, so they need only spell the module's.
	// Default is that thing's own name, if it has one.
	HasDefault bool
	Default    string
	// SecondSymbols: the server may take an export for another symbol than its declaration,
	// and so find only some of the uses from either.
	SecondSymbols bool
}

// Modules is the part of a language whose server loses track of some names from one file to the next.
type Modules interface {
	Exports(ctx context.Context, f SourceFile) (Exports, error)
	// Rebindings are where a file imports a name in a way that the server takes for a new variable.
	Rebindings(ctx context.Context, f SourceFile, name string) ([]model.Offset, error)
}

// ModulesOf returns that part of a file's language. Without it the server is trusted to follow imports.
func ModulesOf(path string) (Modules, bool) { return partFor[Modules](path) }

// Member is a name that belongs to a class.
type Member struct {
	Name string
	// ByName: a framework also takes it by its name, in strings and in longer words.
	ByName bool
}

// UntypedUses is the part of a language in which the server may not know the type of a value,
// and then leaves the uses of its members out of references.
type UntypedUses interface {
	// MemberAt is the member that is declared at an offset, or nil.
	MemberAt(ctx context.Context, f SourceFile, at model.Offset) (*Member, error)
	// PossibleUses lists the places in a file that may use a member, apart from those that are known.
	PossibleUses(ctx context.Context, f SourceFile, m Member, known func(model.Offset) bool) ([]model.Offset, error)
}

// UntypedUsesOf returns that part of a file's language. Without it every value is taken to have a type.
func UntypedUsesOf(path string) (UntypedUses, bool) { return partFor[UntypedUses](path) }

// Inheritance is what one file says about bases. Each offset is the start of a name.
type Inheritance struct {
	// Subclass maps each name that stands as a base to the name of the class that it is a base of.
	Subclass map[model.Offset]model.Offset
	// Structural holds the classes that others can fit without naming them as a base.
	Structural map[model.Offset]bool
	// Renamed holds the names whose value gets another name there.
	Renamed map[model.Offset]bool
}

// Bases is the part of a language whose server offers no implementations, so that they are derived from references.
type Bases interface {
	Inheritance(ctx context.Context, f SourceFile) (Inheritance, error)
}

// BasesOf returns that part of a file's language.
func BasesOf(path string) (Bases, bool) { return partFor[Bases](path) }

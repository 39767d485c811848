package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/lang"
	"codeintel/lsp"
)

// subclassSearch finds the classes that name a class as a base. The server says which
// names mean that class, and the parser which of those stand as a base.
type subclassSearch struct {
	*Analyzer
	bases lang.Bases
	gaps  model.Gaps
}

// deriveImplementations serves a server that offers none: a class's are its subclasses,
// at any remove, and a member's are theirs of the same name.
func (a *Analyzer) deriveImplementations(
	ctx context.Context, subject Subject,
) (found model.Found[model.Location], err error) {
	declared, outline, err := a.Declaration(ctx, subject)
	if err != nil {
		return found, err
	}
	class, member := declared, ""
	if around := outline.Around(declared); declared.Kind != "class" && len(around) > 0 {
		class, member = around[len(around)-1], declared.Name
	}
	bases, derivable := lang.BasesOf(class.Path)
	if !derivable {
		return found, model.Problemf(model.Unsupported, "the server offers no implementations; ask for references")
	}
	if class.Kind != "class" {
		return found, model.Problemf(model.Unsupported,
			"the server offers no implementations, and they can be derived only for a class or its member; "+
				"ask for references")
	}
	s := subclassSearch{Analyzer: a, bases: bases, gaps: outline.Gaps}
	subclasses, err := s.descendants(ctx, class)
	for _, subclass := range subclasses {
		if member == "" {
			found.Items = append(found.Items, subclass.Location)
			continue
		}
		if i := slices.IndexFunc(subclass.Children, func(s model.Symbol) bool { return s.Name == member }); i >= 0 {
			found.Items = append(found.Items, subclass.Children[i].Location)
		}
	}
	return model.Found[model.Location]{Items: lsp.SortLocations(found.Items), Gaps: s.gaps}, err
}

func (s *subclassSearch) descendants(ctx context.Context, class model.Symbol) ([]model.Symbol, error) {
	name, inheritance, err := s.inheritanceAt(ctx, class.Location)
	if err != nil {
		return nil, err
	}
	if inheritance.Structural[name.Offset] {
		s.gaps.Add(model.Gap{
			Kind:   model.GapStructural,
			Reason: "classes that fit this protocol without naming it as a base are not listed",
		})
	}
	family := []model.Symbol{class}
	for i := 0; i < len(family); i++ {
		children, err := s.children(ctx, family[i])
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			if !slices.ContainsFunc(family, func(known model.Symbol) bool { return known.Location == child.Location }) {
				family = append(family, child)
			}
		}
	}
	return family[1:], nil
}

func (s *subclassSearch) children(ctx context.Context, class model.Symbol) ([]model.Symbol, error) {
	subject, err := s.SubjectOf(class.Location)
	if err != nil {
		return nil, err
	}
	references, uses, err := s.searchPlaces(ctx, subject, lsp.References)
	if err != nil {
		return nil, err
	}
	embedded, err := references.embeddedDeclarations(ctx, references.names())
	if err != nil {
		return nil, err
	}
	s.gaps.Add(slices.Concat(references.gaps, embedded)...)

	var children []model.Symbol
	for _, place := range uses {
		use, inheritance, err := s.inheritanceAt(ctx, place)
		if err != nil {
			return nil, err
		}
		here := []fileLine{{s.Root.Rel(use.Path), use.Line}}
		if inheritance.Renamed[use.Offset] {
			s.gaps.Add(gapAtLines(model.GapAlias,
				class.Name+" gets another name, whose subclasses may be missing, at ", here))
		}
		subclass, isBase := inheritance.Subclass[use.Offset]
		if !isBase {
			continue
		}
		outline, err := s.OutlineOf(ctx, use.Path)
		if err != nil {
			return nil, err
		}
		s.gaps.Add(outline.Gaps...)
		child, listed := outline.DeclaredAt(use.Source.Position(subclass))
		if listed {
			children = append(children, child)
		} else {
			s.gaps.Add(gapAtLines(model.GapUnresolved, "the server's outline lacks the subclass at ", here))
		}
	}
	return children, nil
}

// inheritanceAt reads the name at a place, and what its file says about bases.
func (s *subclassSearch) inheritanceAt(ctx context.Context, place model.Location) (Subject, lang.Inheritance, error) {
	name, err := s.SubjectOf(place)
	if err != nil {
		return name, lang.Inheritance{}, err
	}
	inheritance, err := s.bases.Inheritance(ctx, s.SourceFile(name.Path, name.Source))
	return name, inheritance, err
}

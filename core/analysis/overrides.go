package analysis

import (
	"context"
	"slices"

	"codeintel/lang"
	"codeintel/lsp"
)

// labelOverrides says which of the server's references name another member of the subject's family.
func (l *ledger) labelOverrides(ctx context.Context) error {
	isMethod := l.own.reach == lang.OnObject && l.declaration.Is(lang.Callable) && !l.implicit.Constructor
	if !isMethod || l.need == forSyntax {
		return nil
	}
	own, err := l.lineageOf(ctx, l.class)
	if err != nil {
		return err
	}
	inherited := slices.ContainsFunc(own.classes, func(c class) bool { return c != l.class && c.declares(l.own.name) })
	if l.need == forReferences && !inherited {
		return nil
	}
	var spots []spot
	for _, u := range l.uses {
		if u.Via == "" && l.View.Owns(u.Path) && u.name() == l.own.name && !slices.Contains(l.declarations, u.spot) {
			spots = append(spots, u.spot)
		}
	}
	if err := l.ask(ctx, lsp.Definition, spots...); err != nil {
		return err
	}
	for _, at := range spots {
		if err := l.labelOverride(ctx, l.listed[at]); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) labelOverride(ctx context.Context, u *use) error {
	definitions := l.answers[question{u.spot, lsp.Definition}]
	if l.read(ctx, u.spot).OnlyDeclares() {
		definitions = []spot{u.spot}
	}
	via, elsewhere := "", len(definitions) > 0
	for _, definition := range definitions {
		o := l.read(ctx, definition)
		other, err := l.ownerOf(ctx, definition)
		if err != nil || slices.Contains(l.declarations, definition) || other.Class != nil && other == l.class {
			return err
		}
		if other.Class == nil && o.Is(lang.Owned) {
			via, elsewhere = spot{definition.file, o.Owner}.name()+"/"+l.own.name, false
		}
		if other.Class == nil {
			elsewhere = false
			continue
		}
		sibling, err := l.isSibling(ctx, u.spot, other)
		if err != nil {
			return err
		}
		via, elsewhere = through(other, l.own.name), elsewhere && sibling
	}
	u.Via, u.elsewhere = via, elsewhere
	return nil
}

// isSibling reports whether a class only shares a base with the subject's, so that its objects are never that one's.
func (l *ledger) isSibling(ctx context.Context, at spot, other class) (bool, error) {
	isHeir := func(c class) bool { return c.Class != nil && len(c.Bases) > 0 && !c.Structural }
	if !isHeir(l.class) || !isHeir(other) {
		return false, nil
	}
	own, err := l.lineageOf(ctx, l.class)
	if err != nil || own.has(other) {
		return false, err
	}
	descends, err := l.inherits(ctx, other, l.class)
	if err != nil || descends {
		return false, err
	}
	reaches, err := l.dispatches(ctx, at, other)
	return !reaches, err
}

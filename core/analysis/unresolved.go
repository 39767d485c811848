package analysis

import (
	"context"
	"path"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// judgeUnresolved weighs a candidate of which the server knows nothing.
func (l *ledger) judgeUnresolved(ctx context.Context, c *candidate) (verdict, error) {
	why := doubtAbout(c.Occurrence)
	if why == untyped && c.of.reach == lang.InProject {
		why = unresolvedName
	}
	switch {
	case l.rules.Typed && !c.file.table.Broken:
		return verdict{}, nil
	case c.Is(lang.Imports) && c.Module != "":
		return doubtIf(l.mayBeOwnModule(c.Module), unresolvedName), nil
	case c.Is(lang.Exact) && l.class.Class != nil && !c.Is(lang.Guessed|lang.Macro):
		caller := class{c.file, c.file.table.ClassAt(c.at)}
		inherits, err := l.inherits(ctx, caller, l.class)
		return doubtIf(inherits, why), err
	case c.Form == lang.Plain && !c.Is(lang.Imports|lang.Guessed) && c.of.reach != lang.OnObject:
		bindings := l.bindingsOf(c)
		bound := len(bindings) > 0 && !slices.ContainsFunc(bindings, func(b spot) bool { return !l.isOurs(b) })
		if c.Is(lang.Macro) && (bound || l.hasNoNamesake(c.of)) {
			return verdict{isUse: true, via: "macro"}, nil
		}
		if bound {
			return verdict{isUse: true}, nil
		}
	case c.Form == lang.Qualified && c.of.reach == lang.InProject:
		imported, err := l.followsModule(ctx, c)
		if imported || err != nil {
			return verdict{isUse: imported}, err
		}
	}
	return verdict{doubt: why}, nil
}

// hasNoNamesake reports whether all that declares a name outside classes and functions is the subject.
func (l *ledger) hasNoNamesake(n trackedName) bool {
	for _, f := range l.sources {
		if f.table == nil || !l.View.Owns(f.path) {
			continue
		}
		for _, at := range l.unlisted(f, n.name) {
			if o, _ := f.table.At(at); o.Declares == lang.InProject {
				return false
			}
		}
	}
	return true
}

// followsModule reports whether a name follows one that its file imports as the module which declares it.
func (l *ledger) followsModule(ctx context.Context, c *candidate) (bool, error) {
	qualifier := qualifierOf(c.spot)
	if qualifier != project.ModuleName(c.of.declared.file.path) {
		return false, nil
	}
	for at := range text.Occurrences(c.file.text.String(), qualifier) {
		if _, isCode := c.file.table.At(model.Offset(at)); isCode {
			modules, err := l.answer(ctx, lsp.Definition, spot{c.file, model.Offset(at)})
			return slices.Contains(modules, spot{c.of.declared.file, 0}), err
		}
	}
	return false, nil
}

// mayBeOwnModule reports whether an import that does not resolve could name one of the project's files or folders.
func (l *ledger) mayBeOwnModule(module string) bool {
	if strings.ContainsAny(module[:1], ".#~$") || strings.HasPrefix(module, "@/") {
		return true
	}
	last := "/" + strings.TrimSuffix(path.Base(module), path.Ext(module))
	return slices.ContainsFunc(l.search.readable.Items, func(file string) bool {
		name := "/" + l.Root.Rel(file)
		return strings.Contains(name, last+"/") || strings.Contains(name, last+".")
	})
}

package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/lang"
)

// siteFileLimit is how many files are searched for the syntax that calls a special method.
const siteFileLimit = 300

// addSites lists the operands of the subject's class on which syntax calls it, and suspects those of unknown type.
func (l *ledger) addSites(ctx context.Context) error {
	family, err := l.inheritors(ctx)
	if err != nil {
		return err
	}
	for _, f := range l.parseSome(ctx, l.filesForSites(family)) {
		sites, err := l.sitesIn(ctx, f, l.implicit.IsTriggeredAt)
		if err != nil {
			return err
		}
		for _, site := range sites {
			v, err := l.judgeSite(ctx, f, site, family)
			if err != nil {
				return err
			}
			if v.isUse {
				l.list(f, site.Span, v.via).calls = true
			} else if v.doubt != nil {
				l.suspect(f, site.Span, v.doubt)
			}
		}
	}
	return nil
}

// filesForSites puts first the files that name one of the classes. Any other may be given one of their objects.
func (l *ledger) filesForSites(family []descendant) []*sourceFile {
	naming := map[string]bool{l.class.file.path: true}
	for _, d := range family {
		if d.uses != nil {
			for _, u := range d.uses.uses {
				naming[u.Path] = true
			}
		}
	}
	var first, others []string
	for _, path := range l.search.readable.Items {
		if naming[path] {
			first = append(first, path)
		} else {
			others = append(others, path)
		}
	}
	paths := append(first, others...)
	if len(paths) > siteFileLimit {
		var names []string
		for _, path := range paths[siteFileLimit:] {
			names = append(names, l.Root.Rel(path))
		}
		l.search.gaps.Add(model.GapAt(model.GapLimit, names, "not searched for syntax that calls it; read there"))
	}
	return l.sourcesOf(paths[:min(len(paths), siteFileLimit)])
}

func (l *ledger) judgeSite(ctx context.Context, f *sourceFile, site lang.Site, family []descendant) (verdict, error) {
	operands, why := l.operandsAt(ctx, f, site)
	for _, operand := range operands {
		v, err := l.judgeOperand(ctx, operand, family)
		if v.isUse || err != nil {
			return v, err
		}
	}
	return verdict{doubt: why}, nil
}

func (l *ledger) judgeOperand(ctx context.Context, operand class, family []descendant) (verdict, error) {
	for _, d := range family {
		inherits, err := l.inherits(ctx, d.class, operand)
		switch {
		case err != nil:
			return verdict{}, err
		case slices.ContainsFunc(family, func(d descendant) bool { return d.class == operand }):
			return verdict{isUse: true, via: "syntax"}, nil
		case inherits:
			return verdict{isUse: true, via: through(operand, l.own.name)}, nil
		}
	}
	if operand.Class == nil || !operand.Structural {
		return verdict{}, nil
	}
	own, err := l.lineageOf(ctx, l.class)
	if err != nil {
		return verdict{}, err
	}
	return l.judgeFit(ctx, own, operand)
}

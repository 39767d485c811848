package analysis

import (
	"context"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/lang"
)

// isCallable reports whether the subject is code, whose other names are worth following wherever they are given.
func (l *ledger) isCallable() bool {
	return l.declaration.Is(lang.Callable) && !l.declaration.Is(lang.Getter) || l.need != forReferences && l.isCalled()
}

func (l *ledger) isCalled() bool {
	return !l.declaration.Is(lang.Getter) && slices.ContainsFunc(l.uses, func(u *use) bool {
		return u.file.table != nil && u.occurrence().Is(lang.Called)
	})
}

// The text around a name that gets another there. It spares the parse of files that only call the subject.
var (
	renamedAfter = lazy.MustCompile(`^\s*(as\s|:)`)
	boundBefore  = lazy.MustCompile(`[=:]\s*[\w$.:]*$`)
	boundAfter   = lazy.MustCompile(`^\s*($|[,;})\[#/]|as\s|\.bind\b)`)
)

func mayGiveName(u *use) bool {
	content := u.file.text.String()
	_, end := u.file.text.WordAt(u.at)
	before, after := content[max(0, int(u.at)-80):u.at], content[end:]
	after, _, _ = strings.Cut(after[:min(len(after), 40)], "\n")
	return renamedAfter.MatchString(after) || boundAfter.MatchString(after) && boundBefore.MatchString(before)
}

// inspect looks at the new uses for the other names that they give the subject.
func (l *ledger) inspect(ctx context.Context) error {
	var files []*sourceFile
	for _, u := range l.uses[l.inspected:] {
		if l.View.Owns(u.Path) && (l.need != forReferences || u.name() != l.own.name || mayGiveName(u)) {
			files = append(files, u.file)
		}
	}
	l.parse(ctx, files...)
	l.inspected = len(l.uses)
	follows := l.isCallable()
	// All are looked at again, since a file may have been parsed for another reason.
	for i := 0; i < len(l.uses); i++ {
		u := l.uses[i]
		if u.file.table == nil || !l.View.Owns(u.Path) {
			continue
		}
		o := u.occurrence()
		alias := spot{u.file, o.Alias}
		if o.Is(lang.Aliased) && (follows || l.crossesModules(o, alias.occurrence())) {
			l.track(alias)
		}
		if o.Declares != 0 && u.name() != l.own.name && l.own.reach != lang.OnObject && !o.Is(lang.Parameter) {
			l.track(u.spot) // the server has followed it, but perhaps not everywhere
		}
		if o.Is(lang.WholeValue) && !l.loaded[u.file] {
			l.loaded[u.file] = true
			if err := l.collectLoads(ctx, u.file); err != nil {
				return err
			}
		}
	}
	return nil
}

// crossesModules reports whether an alias is an import or an export, and so no copy of a value.
func (l *ledger) crossesModules(o, alias lang.Occurrence) bool {
	exports := alias.Is(lang.Refers) && alias.Declares == lang.InProject
	return exports || o.Is(lang.Imports) && l.own.reach != lang.OnObject
}

// track makes the name that is declared at a spot one of the subject's.
func (l *ledger) track(declared spot) {
	o := declared.occurrence()
	name := trackedName{declared.name(), o.Declares, declared}
	if o.Declares == 0 || slices.Contains(l.names, name) {
		return
	}
	l.names = append(l.names, name)
	l.addUnseenUser(declared.file.table.Implicit[declared.at].Unseen)
	l.list(declared.file, lang.Span{Start: o.Start, End: o.End}, "")
}

package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// addEmbedded suspects the lines of templates, magics and the like that may use the subject.
func (l *ledger) addEmbedded(ctx context.Context) error {
	s := l.search
	if s.subject.Name == "" || len(l.uses) == 0 && l.need == forReferences {
		return nil
	}
	names := l.importableNames()
	for _, format := range project.LanguageOf(s.subject.Path).UsedFrom {
		err := l.suspectEmbedded(ctx, format, names, func(name nameVisibility) (topLevel, member bool) {
			return name != memberName, name != topLevelName
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// importableNames are those under which another file may have the subject.
func (l *ledger) importableNames() []string {
	s := l.search
	names := s.names()
	for _, n := range l.names {
		if n.reach == lang.InProject && !slices.Contains(names, n.name) {
			names = append(names, n.name)
		}
	}
	if s.exports.Default != "" && s.exports.Default == s.origin.Name {
		names = append(names, project.ModuleName(s.origin.Path)) // the import may give it any name
	}
	return names
}

// addUnseenImplementations accounts for the code that the server does not read and that may hold more implementations.
// One of a type may extend any of those that were found, and need not spell the subject.
func (l *ledger) addUnseenImplementations(ctx context.Context, found []model.Location) error {
	s := l.search
	var others []string
	for _, place := range found {
		implementation, err := s.SubjectOf(place)
		if err != nil {
			s.gaps.Add(notSearched(s.Root.Rel(place.Path), err))
		}
		if name := implementation.Name; name != "" && name != s.subject.Name && !slices.Contains(others, name) {
			others = append(others, name)
		}
	}
	unread, err := s.unreadSpelling(ctx, s.home, s.unread, others...)
	if err != nil {
		return err
	}
	s.gaps.Add(unread...)
	// In embedded code a member's name stands alone too, as a top-level one does.
	alone := func(nameVisibility) (topLevel, member bool) { return true, false }
	for _, format := range project.LanguageOf(s.subject.Path).UsedFrom {
		if format.Imports() {
			err = cmp.Or(err, l.suspectEmbedded(ctx, format, append(s.names(), others...), alone))
		}
	}
	return cmp.Or(err, l.suspectInactive(ctx))
}

// suspectInactive suspects the bases and members of the subject's name in code that the build leaves out.
func (l *ledger) suspectInactive(ctx context.Context) error {
	rules := lang.UseRulesOf(l.search.subject.Path)
	if rules == nil || rules.Conditional == nil {
		return nil
	}
	files := slices.DeleteFunc(l.sourcesOf(l.search.files), func(f *sourceFile) bool {
		return !rules.Conditional.MatchString(f.text.String())
	})
	for _, f := range l.parseSome(ctx, files) {
		for _, at := range occurrencesIn(f, wholeOf(f), l.search.subject.Name) {
			o := at.occurrence()
			if !o.Is(lang.Base) && o.Declares != lang.OnObject {
				continue
			}
			described, err := l.answer(ctx, lsp.Hover, at)
			if err != nil {
				return err
			}
			if len(described) == 0 {
				l.suspect(f, lang.Span{Start: o.Start, End: o.End}, uncompiled)
			}
		}
	}
	return nil
}

// suspectEmbedded suspects the lines in files of one format that may use one of the names.
// For a subject that they can reach, patterns says which of the format's patterns apply.
func (l *ledger) suspectEmbedded(
	ctx context.Context, format catalog.Foreign, names []string, patterns func(nameVisibility) (topLevel, member bool),
) error {
	s := l.search
	if !format.Declared.MatchString(s.origin.Path) {
		return nil
	}
	all := s.filesWhere(func(path string) bool { return format.Files.MatchString(s.Root.Rel(path)) })
	files, err := s.View.Spelling(ctx, all, names...)
	if err != nil || len(files.Items)+len(files.Gaps) == 0 {
		return err
	}
	visibility := s.visibility(ctx)
	topLevel, member := patterns(visibility)
	topLevel, member = topLevel && format.TopLevel != "", member && format.Member != ""
	if visibility == localName || !topLevel && !member {
		return nil
	}
	s.gaps.Add(files.Gaps...)
	why := &doubt{model.GapBlindSpot, format.Title, "the server does not read " + format.Title}
	for _, name := range names {
		alone, afterDot := catalog.ForName(format.TopLevel, name), catalog.ForName(format.Member, name)
		for _, f := range l.sourcesOf(files.Items) {
			qualified := member || visibility != memberName && format.Qualifies(f.text.String())
			lineEnd := 0
			for at := range text.Occurrences(f.text.String(), name) {
				if at < lineEnd {
					continue
				}
				rest, _, _ := strings.Cut(f.text.String()[at:], "\n")
				lineEnd = at + len(rest)
				span := lang.Span{Start: model.Offset(at), End: model.Offset(at + len(name))}
				line := f.text.Line(f.text.Position(span.Start).Line)
				if topLevel && alone.MatchString(line) || qualified && afterDot.MatchString(line) {
					l.suspect(f, span, why)
				}
			}
		}
	}
	return nil
}

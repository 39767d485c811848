package analysis

import (
	"cmp"
	"context"
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
)

// embeddedUses names the lines of templates, components and notebooks that may use the subject.
func (s *useSearch) embeddedUses(ctx context.Context, _ []model.Location) (model.Gaps, error) {
	names := s.names()
	if s.exports.Default != "" && s.exports.Default == s.origin.Name {
		names = append(names, project.ModuleName(s.origin.Path)) // the import may give it any name
	}
	var gaps model.Gaps
	for _, format := range project.LanguageOf(s.subject.Path).UsedFrom {
		found, err := s.embeddedLines(ctx, format, names, func(name nameVisibility) (topLevel, member bool) {
			return name != memberName, name != topLevelName
		})
		if err != nil {
			return nil, err
		}
		gaps.Add(found...)
	}
	return gaps, nil
}

// unreadImplementations names the files that the server does not read and that may hold more implementations.
// One of a type may extend any of those that were found, and need not spell the subject.
func (s *useSearch) unreadImplementations(ctx context.Context, found []model.Location) (model.Gaps, error) {
	var gaps model.Gaps
	var others []string
	for _, place := range found {
		implementation, err := s.SubjectOf(place)
		if err != nil {
			gaps.Add(notSearched(s.Root.Rel(place.Path), err))
		}
		if name := implementation.Name; name != "" && name != s.subject.Name && !slices.Contains(others, name) {
			others = append(others, name)
		}
	}
	unread, err := s.unreadSpelling(ctx, s.home, s.unread, others...)
	if err != nil {
		return nil, err
	}
	gaps.Add(unread...)
	embedded, err := s.embeddedDeclarations(ctx, append(s.names(), others...))
	gaps.Add(embedded...)
	return gaps, err
}

// embeddedDeclarations names the lines of embedded code that may declare one of the names, or take it as a base.
// There a member's name stands alone too, as a top-level one does.
func (s *useSearch) embeddedDeclarations(ctx context.Context, names []string) (model.Gaps, error) {
	var gaps model.Gaps
	for _, format := range project.LanguageOf(s.subject.Path).UsedFrom {
		if !format.Imports() {
			continue
		}
		found, err := s.embeddedLines(ctx, format, names, func(nameVisibility) (topLevel, member bool) {
			return true, false
		})
		if err != nil {
			return nil, err
		}
		gaps.Add(found...)
	}
	return gaps, nil
}

// embeddedLines is the gap for the lines in files of one format that may use one of the names.
// For a subject that they can reach, patterns says which of the format's patterns apply.
func (s *useSearch) embeddedLines(
	ctx context.Context, format catalog.Foreign, names []string, patterns func(nameVisibility) (topLevel, member bool),
) (model.Gaps, error) {
	if !format.Declared.MatchString(s.origin.Path) {
		return nil, nil
	}
	all := s.filesWhere(func(path string) bool { return format.Files.MatchString(s.Root.Rel(path)) })
	files, err := s.View.Spelling(ctx, all, names...)
	if err != nil || len(files.Items)+len(files.Gaps) == 0 {
		return nil, err
	}
	visibility := s.visibility(ctx)
	topLevel, member := patterns(visibility)
	topLevel, member = topLevel && format.TopLevel != "", member && format.Member != ""
	if visibility == localName || !topLevel && !member {
		return nil, nil
	}
	lines := model.Found[fileLine]{Gaps: files.Gaps}
	for _, name := range names {
		alone, afterDot := catalog.ForName(format.TopLevel, name), catalog.ForName(format.Member, name)
		found := s.linesSpelling(files.Items, name, func(content *text.Text) func(string) bool {
			qualified := member || visibility != memberName && format.Qualifies(content.String())
			return func(line string) bool {
				return topLevel && alone.MatchString(line) || qualified && afterDot.MatchString(line)
			}
		})
		lines.Items = append(lines.Items, found.Items...)
		lines.Gaps.Add(found.Gaps...)
	}
	slices.SortFunc(lines.Items, func(a, b fileLine) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line))
	})
	lines.Items = slices.Compact(lines.Items)
	return blindSpotGaps("the server does not read "+format.Title, lines), nil
}

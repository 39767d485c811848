package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/lang"
)

var (
	inTemplate = &doubt{model.GapBlindSpot, "template", "the server does not read a template in a string"}
	inPage     = &doubt{model.GapBlindSpot, "page", "the server does not read the code of a Markdown page"}
)

// addTemplates suspects the subject's names in the markup of strings and documents.
func (l *ledger) addTemplates(ctx context.Context) error {
	s, rules := l.search, lang.UseRulesOf(l.search.subject.Path)
	if rules == nil || rules.Templates == nil || s.subject.Name == "" || len(l.uses) == 0 {
		return nil
	}
	templates, spellings := rules.Templates, l.importableNames()
	for _, name := range spellings {
		if respelt := templates.Respelt(name); respelt != "" {
			spellings = append(spellings, respelt)
		}
	}
	files, err := l.View.Spelling(ctx, l.templateFiles(ctx, templates), spellings...)
	if err != nil {
		return err
	}
	s.gaps.Add(files.Gaps...)
	var scripts []*sourceFile
	for _, f := range l.sourcesOf(files.Items) {
		for _, code := range templates.PageCode(f.path, f.text.String()) {
			l.suspectIn(f, lang.Span{Start: model.Offset(code[0]), End: model.Offset(code[1])}, spellings, inPage)
		}
		if !templates.MayBePage(f.path) && templates.Clue.MatchString(f.text.String()) {
			scripts = append(scripts, f)
		}
	}
	for _, f := range l.parseSome(ctx, scripts) {
		for _, span := range f.table.Templates {
			l.suspectIn(f, span, spellings, inTemplate)
		}
	}
	return ctx.Err()
}

// templateFiles lists the files whose markup can reach the subject.
func (l *ledger) templateFiles(ctx context.Context, templates *lang.Templates) model.Found[string] {
	if l.own.reach != lang.InFunction && l.own.reach != lang.InFile {
		files := l.search.filesWhere(templates.MayBePage)
		files.Items = slices.Concat(files.Items, l.search.readable.Items)
		return files
	}
	// A private name gets there only as the member that a shorthand makes of it.
	isShorthand := func(u *use) bool { return l.read(ctx, u.spot).Is(lang.Refers) }
	if slices.ContainsFunc(l.uses, isShorthand) {
		return model.Found[string]{Items: []string{l.own.declared.file.path}}
	}
	return model.Found[string]{}
}

func (l *ledger) suspectIn(f *sourceFile, code lang.Span, spellings []string, why *doubt) {
	for _, spelling := range spellings {
		for _, found := range occurrencesIn(f, code, spelling) {
			if l.listed[found] == nil {
				l.suspect(f, lang.Span{Start: found.at, End: found.at + model.Offset(len(spelling))}, why)
			}
		}
	}
}

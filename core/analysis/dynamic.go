package analysis

import (
	"context"
	"regexp"
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// withDynamicImports repeats a query at each `const { name } = await import(…)` that takes
// the subject. TypeScript sees a new variable there, and leaves out its uses.
func (a *Analyzer) withDynamicImports(query Query, origin Subject, files []string) Query {
	if language, _ := catalog.ForFile(origin.Path); language.Name != "typescript" || origin.Name == "" {
		return query
	}
	taken := regexp.MustCompile(regexp.QuoteMeta(origin.Name) + `\s*(?:,[^{}]*)?\}\s*=[\s(]*await\s+import\(`)
	users := slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		content, err := a.View.Text(path)
		return err != nil || !taken.MatchString(content.String())
	})
	if len(users) == 0 {
		return query
	}
	return func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
		known, err := session.Locations(ctx, lsp.References, doc, at)
		if err != nil {
			return err
		}
		for _, path := range users {
			user, err := session.Open(path)
			if err != nil {
				continue // Cover has made it a gap
			}
			for _, match := range taken.FindAllStringIndex(user.Text.String(), -1) {
				declared, err := session.Locations(ctx, lsp.Definition, user, model.Offset(match[0]))
				if err == nil && slices.ContainsFunc(declared, func(l model.Location) bool { return slices.Contains(known, l) }) {
					err = query(ctx, session, user, model.Offset(match[0]))
				}
				if err != nil {
					return err
				}
			}
		}
		return query(ctx, session, doc, at)
	}
}

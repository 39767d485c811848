package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"codeintel/core/access"
	"codeintel/core/workspace"
	"codeintel/internal/catalog"
	"codeintel/toolchain"
)

// Language is one that a project has files in, with what its tools still lack.
type Language struct {
	toolchain.LanguageStatus
	Files int `json:"files"`
}

func languagesRoute() route {
	return route{http.MethodGet, contextPath + "/languages", "The project's languages, commonest first. Starts no server.", nil, []Language{}, inContext(languages)}
}

func languages(x *exchange, c *workspace.Context) error {
	ctx, done, err := c.Begin(x.request.Context(), access.Semantic)
	if err != nil {
		return err
	}
	defer done()
	files, err := countFiles(ctx, c)
	if err != nil {
		return err
	}
	found := []Language{}
	for _, language := range catalog.Languages() {
		if count := files[language.Name]; count > 0 {
			found = append(found, Language{c.Host.Tools.Survey(ctx, language, c.Config().Node, c.Root), count})
		}
	}
	slices.SortStableFunc(found, func(a, b Language) int { return cmp.Compare(b.Files, a.Files) })
	return x.reply(found)
}

// countFiles counts, by language, the files that a server would take.
func countFiles(ctx context.Context, c *workspace.Context) (map[string]int, error) {
	w, err := c.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := w.Sync(ctx); err != nil {
		return nil, err
	}
	files := map[string]int{}
	for _, path := range w.SourcesWhere(w.Root.String(), w.Serves) {
		language, _ := catalog.ForFile(path)
		files[language.Name]++
	}
	return files, nil
}

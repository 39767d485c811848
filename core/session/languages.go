package session

import (
	"cmp"
	"context"
	"slices"

	"codeintel/core/access"
	"codeintel/internal/catalog"
	"codeintel/lang"
	"codeintel/toolchain"
)

// Language is one that a project has files in, with what its tools still lack.
type Language struct {
	toolchain.LanguageStatus
	Files int `json:"files"`
}

// Languages lists those of the files that a server would take, commonest first. It starts no server.
func (c *Context) Languages(ctx context.Context) ([]Language, error) {
	ctx, done, err := c.Begin(ctx, access.Semantic)
	if err != nil {
		return nil, err
	}
	defer done()
	w, err := c.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := w.View.Sync(ctx); err != nil {
		return nil, err
	}
	files := map[string]int{}
	for _, path := range w.View.Files(w.Root.String(), w.Servers.Serves).Items {
		language, _ := catalog.ForFile(path)
		files[language.Name]++
	}
	found := []Language{}
	for _, language := range catalog.Languages() {
		if count := files[language.Name]; count > 0 {
			status := lang.Survey(ctx, c.Host.Tools, language, c.Config().Node, c.Root)
			found = append(found, Language{status, count})
		}
	}
	slices.SortStableFunc(found, func(a, b Language) int { return cmp.Compare(b.Files, a.Files) })
	return found, nil
}

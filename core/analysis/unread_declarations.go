package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/namepath"
)

// UnreadDeclarations names those of some files, which no server reads, that may declare a wanted name path.
// Only the parser can clear a file, and only one that it reads whole.
func (a *Analyzer) UnreadDeclarations(
	ctx context.Context, unread []string, wanted func(parts []string) bool,
) model.Gaps {
	return a.Servers.UnreadGaps(slices.DeleteFunc(slices.Clone(unread), func(path string) bool {
		content, err := a.View.Text(path)
		if err != nil {
			return false
		}
		outline, err := a.SourceFile(path, content).Outline(ctx)
		if err != nil || outline.Broken {
			return false
		}
		for _, d := range outline.Definitions {
			if wanted(namepath.Split(d.NamePath)) {
				return false
			}
		}
		return true
	}))
}

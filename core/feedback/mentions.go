package feedback

import (
	"context"
	"path/filepath"
	"slices"

	"codeintel/core/symbols"
	"codeintel/core/workspace"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
)

// ByMention finds dependants without an index: the files of the same language that
// name an edited file's module. why says what is wrong with the index.
func ByMention(ctx context.Context, w *workspace.Workspace, edits []Edit, why error) Reach {
	reach := Reach{Gaps: model.Gaps{{
		Kind: model.GapDependants, Reason: "only files that name the edited module were checked, since the index is not at hand: " + model.AsProblem(why).Reason,
	}}}
	for _, edit := range edits {
		language, _ := catalog.ForFile(edit.Path)
		sources := slices.DeleteFunc(w.Sources(w.Root.Checkout(edit.Path)), func(path string) bool {
			return language.ID(path) == "" && filepath.Ext(path) != filepath.Ext(edit.Path)
		})
		files, _, _ := w.Mentioning(ctx, sources, symbols.ModuleName(edit.Path)) // the gap above covers what is missed
		reach.Files = append(reach.Files, files...)
	}
	slices.Sort(reach.Files)
	reach.Files = slices.Compact(reach.Files)
	return reach
}

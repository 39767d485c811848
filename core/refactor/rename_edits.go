package refactor

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/servers"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
)

// canDoWithoutServer reports whether a server has failed at a rename itself, and the checks can find the uses instead.
func (c *call) canDoWithoutServer(use names.Use, failure error) bool {
	hasCrashed := model.Is(failure, model.ServerFailed) && strings.Contains(failure.Error(), "Internal error")
	overreaches := model.Is(failure, edits.InvalidEdit) && strings.Contains(failure.Error(), "does not hold the name")
	return (hasCrashed || overreaches) && use.File.Traits().ResolvesAll && c.w.Config.VerifyWaitMS > 0
}

// renameDeclaration drafts the rename of one use and of what it means. The check of meaning adds the other uses.
// For a method or a class the failure stands, since only the server knows what else must change with it.
func (c *call) renameDeclaration(ctx context.Context, use names.Use, failure error) error {
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	places := []servers.Place{{Path: use.File.Path, At: use.Start}}
	err := c.w.Servers.Try(ctx, nil, []string{use.File.Path}, func(server servers.Trial) error {
		declarations, err := server.Definitions(ctx, use.Start)
		places = append(places, declarations...)
		return err
	})
	if err != nil {
		return err
	}
	for _, place := range places {
		file, err := c.parse(ctx, place.Path)
		if err != nil {
			return err
		}
		name, _ := file.NameAt(place.At)
		if !file.IsParsed() || name.Text() != use.Text() || name.Shorthand {
			return failure
		}
		if d := name.Declaration(); d.Kind == names.Member && !d.IsData() || d.IsClass {
			return failure
		}
		if err := c.change(file, name.Replace(c.NewName)); err != nil {
			return err
		}
	}
	return nil
}

func isExport(use names.Use) bool {
	aliases, hasAliases := use.File.Rules.(names.Aliases)
	return hasAliases && aliases.IsExported(use)
}

// tidyRename makes each edit cover the name that it is about, as the checks expect. If the public name is to
// change too, no export keeps the old one, and the check of meaning then finds the importers.
func (c *call) tidyRename(ctx context.Context, old string, isPublic bool) error {
	plan, err := c.draft.Plan()
	if err != nil {
		return err
	}
	for i, planned := range plan {
		if planned.Before == nil {
			continue
		}
		file := &names.File{Text: planned.Before}
		if isPublic {
			if file, err = c.parse(ctx, planned.Path); err != nil {
				return err
			}
		}
		plan[i].Edits = slices.Clone(planned.Edits)
		for j, change := range planned.Edits {
			change = covering(planned, change, old)
			if file.IsParsed() && isExport(file.UseAt(change.Start, change.End)) {
				change.NewText = c.NewName
			}
			plan[i].Edits[j] = change
		}
	}
	c.draft = plan.Draft(c.w.Root, c.w.Config.MaxEditFiles)
	return nil
}

// covering widens the insertion by which a server writes out a shorthand, so that it replaces the name.
func covering(file edits.File, change model.TextEdit, name string) model.TextEdit {
	start, end := file.Before.WordAt(change.Start)
	_, isEdited := file.Edits.At(start)
	if isEdited || change.Start != change.End || file.Before.Slice(start, end) != name {
		return change
	}
	whole := file.Before.Slice(start, change.Start) + change.NewText + file.Before.Slice(change.End, end)
	return model.TextEdit{Start: start, End: end, NewText: whole}
}

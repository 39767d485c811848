package refactor

import (
	"context"
	"maps"
	"slices"

	"codeintel/core/servers"
	"codeintel/internal/names"
	"codeintel/internal/root"
	"codeintel/lang"
)

// relink has the language of the call's file write the edits that go with a move.
func (c *call) relink(ctx context.Context, move root.Move, plan *names.Relink) error {
	for _, other := range plan.Along {
		if _, err := c.draftMove(other); err != nil {
			return err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(plan.NewFiles)) {
		if err := c.draft.Create(path, plan.NewFiles[path]); err != nil {
			return err
		}
	}
	if plan.Rewrite == nil {
		return nil
	}
	spelling, err := c.importers(ctx, plan.Word)
	if err != nil {
		return err
	}
	meanings, err := c.meanings(ctx, plan, spelling)
	if err != nil {
		return err
	}
	paths := slices.Concat(spelling, plan.Also)
	for _, moved := range append(root.Moves{move}, plan.Along...) {
		paths = append(paths, c.sourcesAt(moved.From)...)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		file, err := c.parse(ctx, path)
		if err != nil {
			return err
		}
		changes, left := plan.Rewrite(file, meanings[path])
		for _, use := range left {
			c.leaveImport(use)
		}
		if len(changes) == 0 {
			continue
		}
		if err := c.change(file, changes...); err != nil {
			return err
		}
	}
	return nil
}

// sourcesAt lists the files at or under a path that can be read, and are in the language of the call's file.
func (c *call) sourcesAt(path string) []string {
	paths := []string{path}
	if isFolder, _ := c.w.View.IsFolder(path); isFolder {
		paths = c.w.View.Present(path, c.w.View.Owns)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		if lang.FamilyOf(path) != lang.FamilyOf(c.Path) {
			return true
		}
		_, err := c.w.View.Text(path)
		return err != nil
	})
}

// meanings asks the server which spellings of a plan's word mean its module, in each of some files.
func (c *call) meanings(ctx context.Context, plan *names.Relink, paths []string) (map[string]names.Meanings, error) {
	found := map[string]names.Meanings{}
	if plan.Module == "" {
		return found, nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	return found, c.w.Servers.Try(ctx, nil, paths, func(server servers.Trial) error {
		file, err := c.parse(ctx, server.Path)
		if err != nil {
			return err
		}
		found[file.Path] = names.Meanings{}
		for _, use := range file.Uses(plan.Word) {
			if !use.Role.IsCode() {
				continue
			}
			switch places, err := server.Definitions(ctx, use.Start); {
			case err != nil:
				return err
			case slices.Contains(places, servers.Place{Path: plan.Module}):
				found[file.Path][use.Start] = names.TheModule
			case len(places) > 0:
				found[file.Path][use.Start] = names.Another
			}
		}
		return nil
	})
}

package refactor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"codeintel/core/refactor/verify"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/lang"
	"codeintel/lsp"
)

func (c *call) moveFile(ctx context.Context) (worked edit, err error) {
	if err := cmp.Or(c.require("path", c.Path), c.require("new_path", c.NewPath)); err != nil {
		return worked, err
	}
	if err := c.draft.Move(c.Path, c.NewPath); err != nil {
		return worked, err
	}
	to, _ := c.w.Root.Resolve(c.NewPath) // the draft has accepted it
	moves, rewritesImports := lang.ModuleMovesOf(c.Path)
	switch {
	case !c.w.Servers.Serves(c.Path):
		c.leaveImports("no language server handles this kind of file")
	case rewritesImports:
		err = c.rewriteImports(ctx, moves, to)
	default:
		worked, err = c.askServer(ctx, lsp.Definition, "", "", c.willMove(to))
	}
	worked.title = fmt.Sprintf("Move %s to %s", c.w.Root.Rel(c.Path), c.w.Root.Rel(to))
	return worked, err
}

func (c *call) leaveImports(why string) {
	c.gaps.Add(model.Gap{Kind: model.GapEdit, Reason: "imports are NOT updated: " + why})
}

// willMove asks a server for the edits that go with the move of the call's file.
func (c *call) willMove(to string) request {
	ask := func(ctx context.Context, session *lsp.Session, _ lsp.Document) ([]lsp.Step, error) {
		steps, err := session.WillMove(ctx, c.Path, to)
		for i := range steps {
			if steps[i].Path == to { // some servers name the moved file by where it will be
				steps[i].Path = c.Path
			}
		}
		return steps, err
	}
	return func(ctx context.Context, session *lsp.Session, doc lsp.Document) ([]lsp.Step, error) {
		if !session.FollowsMoves() {
			c.leaveImports("server " + session.Name() + " cannot update them")
			return nil, nil
		}
		return c.searching(project.ModuleName(c.Path), ask)(ctx, session, doc)
	}
}

// rewriteImports has the language write the edits. The server still says which names mean the module.
func (c *call) rewriteImports(ctx context.Context, moves lang.ModuleMoves, to string) error {
	move, refusal := moves.MoveModule(c.w.View, c.Path, to)
	if refusal != "" {
		c.leaveImports(refusal)
		return nil
	}
	for _, path := range move.NewFiles() {
		if err := c.draft.Create(path, ""); err != nil {
			return err
		}
	}
	importers, err := c.candidates(ctx, project.ModuleName(c.Path))
	if err != nil {
		return err
	}
	ignored := model.Found[string]{Items: verify.IgnoredSources(c.w.View, c.Path)}
	ignored, err = c.w.View.Spelling(ctx, ignored, project.ModuleName(c.Path))
	if err != nil {
		return err
	}
	c.gaps.Add(ignored.Gaps...)
	importers = slices.Compact(slices.Sorted(slices.Values(slices.Concat(importers, ignored.Items))))
	importers = slices.DeleteFunc(importers, func(path string) bool { return path == c.Path })
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	err = c.w.Servers.Try(ctx, nil, importers, func(server servers.Trial) error {
		return c.rewriteImporter(ctx, server, move)
	})
	if err != nil {
		return err
	}
	own, err := c.parse(ctx, c.Path)
	if err != nil {
		return err
	}
	return c.change(own, move.Own(own)...)
}

func (c *call) rewriteImporter(ctx context.Context, server servers.Trial, move names.Move) error {
	file, err := c.parse(ctx, server.Path)
	if err != nil {
		return err
	}
	var uses []names.Use
	for _, use := range file.Uses(project.ModuleName(c.Path)) {
		if !use.Role.IsCode() {
			continue
		}
		meaning, err := server.Definitions(ctx, use.Start)
		switch {
		case err != nil:
			return err
		case slices.Contains(meaning, servers.Place{Path: c.Path}):
			uses = append(uses, use)
		case len(meaning) == 0 && move.MayImport(use):
			why := fmt.Sprintf("the import on line %d is NOT updated, since the server cannot resolve it; "+
				"if it means this file, change it by hand", use.Location().Line)
			c.gaps.Add(model.GapAt(model.GapUnresolved, []string{c.w.Root.Rel(file.Path)}, why))
		}
	}
	if len(uses) == 0 {
		return nil
	}
	return c.change(file, move.Importer(file, uses)...)
}

// change adds edits of a file to the draft.
func (c *call) change(file *names.File, changes ...model.TextEdit) error {
	return c.draft.Edit(model.FileEdit{Path: file.Path, Digest: file.Text.Digest(), Edits: changes})
}

package refactor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/refactor/verify"
	"codeintel/core/servers"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/lsp"
)

func (c *call) moveFile(ctx context.Context) (worked edit, err error) {
	if err := cmp.Or(c.require("path", c.Path), c.require("new_path", c.NewPath)); err != nil {
		return worked, err
	}
	move := root.Move{From: c.Path, To: c.NewPath}
	samples, err := c.draftMove(move)
	if err != nil {
		return worked, err
	}
	move.To, _ = c.w.Root.Resolve(strings.TrimRight(c.NewPath, "/")) // the draft has accepted it
	if _, err := c.draft.Plan(); model.Is(err, edits.NoEdits) {
		if err := c.readOneUser(ctx); err != nil {
			return worked, err
		}
	}
	for _, sample := range samples {
		c.Path = sample
		followed, err := c.follow(ctx, move)
		if err != nil {
			return worked, err
		}
		if followed.route != nil {
			worked = followed
		}
	}
	worked.title = fmt.Sprintf("Move %s to %s", c.w.Root.Rel(move.From), c.w.Root.Rel(move.To))
	return worked, nil
}

// draftMove adds the move of a file or a folder. It returns the file, or one in each of the folder's languages.
func (c *call) draftMove(move root.Move) (samples []string, err error) {
	if isFolder, _ := c.w.View.IsFolder(move.From); !isFolder {
		return []string{move.From}, c.draft.Move(move.From, move.To)
	}
	if _, err := c.draft.MoveFolder(move.From, move.To); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, path := range c.w.View.Present(move.From, c.w.View.Counts) {
		// What is not text goes along unread. If it is source, the search for the folder's name makes a gap of it.
		if _, err := c.w.View.Text(path); err != nil {
			continue
		}
		if _, err := c.draft.Text(path); err != nil {
			return nil, err
		}
		if project.ClassOf(path) == project.Source && !seen[lang.FamilyOf(path)] {
			seen[lang.FamilyOf(path)] = true
			samples = append(samples, path)
		}
	}
	return samples, nil
}

// readOneUser gives the draft a file that spells the name of the call's folder, which holds no text itself.
func (c *call) readOneUser(ctx context.Context) error {
	files := c.w.View.Files(c.w.View.Checkout(c.Path), func(string) bool { return true })
	users, err := c.w.View.Spelling(ctx, files, filepath.Base(c.Path)) // the checks report what cannot be read
	if err == nil && len(users.Items) > 0 {
		_, err = c.draft.Text(users.Items[0])
	}
	return err
}

// follow updates the imports in the language of the call's file, which moves alone or in a folder.
func (c *call) follow(ctx context.Context, move root.Move) (worked edit, err error) {
	if !c.w.Servers.Serves(c.Path) {
		c.leaveImports("no language server handles " + c.w.Root.Rel(c.Path))
		return worked, nil
	}
	moves, rewritesImports := lang.ModuleMovesOf(c.Path)
	switch relink, refusal := lang.RelinkOf(c.w.View, move, c.Path); {
	case refusal != "":
		c.leaveImports(refusal)
	case relink != nil:
		err = c.relink(ctx, move, relink)
	case rewritesImports:
		err = c.rewriteImports(ctx, moves, move.To)
	default:
		worked, err = c.askServer(ctx, lsp.Definition, "", "", c.willMove(move))
		isMissing := model.Is(err, model.ToolMissing) || model.Is(err, model.RuntimeMissing)
		if isMissing && project.LanguageOf(c.Path).NamedOnly {
			c.leaveImports(model.AsProblem(err).Reason)
			return edit{}, nil
		}
	}
	return worked, err
}

func (c *call) leaveImports(why string) {
	if project.ClassOf(c.Path) != project.Source || project.LanguageOf(c.Path).NamedOnly {
		why += "; only the paths in the diff, if any, follow the file"
	}
	c.gaps.Add(model.Gap{Kind: model.GapEdit, Reason: "imports are NOT updated: " + why})
}

// willMove asks a server for the edits that go with a move.
func (c *call) willMove(move root.Move) request {
	ask := func(ctx context.Context, session *lsp.Session, _ lsp.Document) ([]lsp.Step, error) {
		steps, err := session.WillMove(ctx, move.From, move.To)
		for i := range steps { // some servers name a moved file by where it will be
			steps[i].Path = root.Moves{move}.Inverse().Place(steps[i].Path)
		}
		return steps, err
	}
	return func(ctx context.Context, session *lsp.Session, doc lsp.Document) ([]lsp.Step, error) {
		if !session.FollowsMoves() {
			c.leaveImports("server " + session.Name() + " cannot update them")
			return nil, nil
		}
		return c.searching(ask, project.ModuleWords(move.From)...)(ctx, session, doc)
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
	importers, err := c.importers(ctx, project.ModuleName(c.Path))
	if err != nil {
		return err
	}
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

// importers lists the files in the language of the call's that spell a word, also those that git ignores.
func (c *call) importers(ctx context.Context, word string) ([]string, error) {
	found, err := c.candidates(ctx, word)
	if err != nil {
		return nil, err
	}
	ignored := model.Found[string]{Items: verify.IgnoredSources(c.w.View, c.Path)}
	ignored, err = c.w.View.Spelling(ctx, ignored, word)
	c.gaps.Add(ignored.Gaps...)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(found, ignored.Items)))), err
}

// leaveImport makes a gap of one import that may name what moves.
func (c *call) leaveImport(use names.Use) {
	why := fmt.Sprintf("the import on %s is NOT updated, since the server cannot resolve it; "+
		"if it means this file, change it by hand", use.Location().LineInWords())
	c.gaps.Add(model.GapAt(model.GapUnresolved, []string{c.w.Root.Rel(use.File.Path)}, why))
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
			c.leaveImport(use)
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

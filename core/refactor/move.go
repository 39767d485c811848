package refactor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/core/refactor/rewrite"
	"codeintel/core/servers"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lsp"
)

const packageMarker = "__init__.py"

func (c *call) moveFile(ctx context.Context) (worked edit, err error) {
	if err := cmp.Or(c.require("path", c.Path), c.require("new_path", c.NewPath)); err != nil {
		return worked, err
	}
	if err := c.draft.Move(c.Path, c.NewPath); err != nil {
		return worked, err
	}
	to, _ := c.w.Root.Resolve(c.NewPath) // the draft has accepted it
	notUpdated := ""
	switch {
	case !c.w.Servers.Serves(c.Path):
		notUpdated = "no language server handles this kind of file"
	case names.LanguageOf(c.Path) == names.Python:
		notUpdated, err = c.followPythonMove(ctx, to)
	default:
		worked, err = c.askServer(ctx, lsp.Definition, "", "", func(ctx context.Context, session *lsp.Session, _ lsp.Document) ([]lsp.Step, error) {
			if !session.FollowsMoves() {
				notUpdated = "server " + session.Name() + " cannot update them"
				return nil, nil
			}
			if err := c.cover(ctx, session, project.ModuleName(c.Path)); err != nil {
				return nil, err
			}
			steps, err := session.WillMove(ctx, c.Path, to)
			for i := range steps {
				if steps[i].Path == to { // some servers name the moved file by where it will be
					steps[i].Path = c.Path
				}
			}
			return steps, err
		})
	}
	worked.title = fmt.Sprintf("Move %s to %s", c.w.Root.Rel(c.Path), c.w.Root.Rel(to))
	if notUpdated != "" {
		worked.Unfinished = "imports are NOT updated: " + notUpdated
	}
	return worked, err
}

// followPythonMove rewrites the imports of a module, which Pyright does not offer to do.
// The server still says which names mean that module.
func (c *call) followPythonMove(ctx context.Context, to string) (notUpdated string, err error) {
	word := rewrite.ModuleName(c.Path)
	switch {
	case word == "__init__" || rewrite.ModuleName(to) == "__init__":
		return "that would change what a whole package is", nil
	case names.LanguageOf(to) != names.Python || names.Validate(names.Python, rewrite.ModuleName(to), false) != nil:
		return "Python cannot import a file of the new name", nil
	}
	created, err := c.createPackages(to)
	if err != nil {
		return "", err
	}
	move := rewrite.Move{From: c.Path, To: to, PackageRoot: func(path string) string {
		dir := filepath.Dir(path)
		for dir != c.w.Root.String() && (slices.Contains(created, dir) || isPackage(dir)) {
			dir = filepath.Dir(dir)
		}
		return dir
	}}
	spelling, err := c.spelling(ctx, word)
	if err != nil {
		return "", err
	}
	paths := slices.DeleteFunc(spelling.Items, func(path string) bool { return path == c.Path || names.LanguageOf(path) != names.Python })
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	err = c.w.Servers.Try(ctx, nil, paths, func(server servers.Trial) error {
		path := server.Path
		file, err := c.parse(ctx, path)
		if err != nil {
			return err
		}
		uses, err := usesOfModule(ctx, server, file, c.Path)
		if err != nil || len(uses) == 0 {
			return err
		}
		return c.draft.Edit(model.FileEdit{Path: path, Digest: file.Text.Digest(), Edits: move.Importer(file, uses)})
	})
	if err != nil {
		return "", err
	}
	own, err := c.parse(ctx, c.Path)
	if err != nil {
		return "", err
	}
	return "", c.draft.Edit(model.FileEdit{Path: c.Path, Digest: own.Text.Digest(), Edits: move.Own(own)})
}

func usesOfModule(ctx context.Context, server servers.Trial, file *names.File, module string) ([]names.Use, error) {
	var uses []names.Use
	for _, use := range file.Uses(rewrite.ModuleName(module)) {
		if !use.Role.IsCode() {
			continue
		}
		sites, err := server.Definitions(ctx, use.Start)
		if err != nil {
			return nil, err
		}
		if slices.Contains(sites, servers.Place{Path: module}) {
			uses = append(uses, use)
		}
	}
	return uses, nil
}

func isPackage(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, packageMarker))
	return err == nil
}

// createPackages makes each new folder a package, if it lies within one or the module leaves one.
func (c *call) createPackages(to string) (created []string, err error) {
	dir := filepath.Dir(to)
	for ; root.Under(c.w.Root.String(), dir); dir = filepath.Dir(dir) {
		if exists, _ := (edits.Disk{}).Exists(dir); exists {
			break
		}
		created = append(created, dir)
	}
	if !isPackage(dir) && !isPackage(filepath.Dir(c.Path)) {
		return nil, nil
	}
	for _, dir := range created {
		if strings.ContainsAny(filepath.Base(dir), "-. ") {
			continue
		}
		if err := c.draft.Create(filepath.Join(dir, packageMarker), ""); err != nil {
			return nil, err
		}
	}
	return created, nil
}

// parse reads a file, with its tree if its language has one.
func (c *call) parse(ctx context.Context, path string) (*names.File, error) {
	content, err := c.w.View.Text(path)
	if err != nil {
		return nil, err
	}
	file := &names.File{Path: path, Text: content}
	if names.LanguageOf(path) != names.Other {
		file.Tree, err = c.w.Analysis.Parsers.Tree(ctx, path, content.String())
	}
	return file, err
}

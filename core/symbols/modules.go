package symbols

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/namepath"
	"codeintel/internal/project"
)

// wholeFile is the kind of a symbol that stands for a module.
const wholeFile = "file"

// ModuleError says that a target means a whole module, where a symbol was expected.
type ModuleError struct {
	// Path is the module's file, or one of its files if it is a folder. Name is its path from the root.
	Path, Name string
}

func (e *ModuleError) Error() string {
	return fmt.Sprintf("%s is a whole module; name a symbol in it, or give a line", e.Name)
}

func (e *ModuleError) Unwrap() error {
	return &model.Problem{Code: model.InvalidArgument, Reason: e.Error()}
}

// moduleAt is the error for a file or folder that is named with no symbol and no line.
func moduleAt(ctx context.Context, w *session.Workspace, path string, isFolder bool) error {
	if !isFolder {
		_, err := w.View.Text(path)
		if err == nil && !w.Servers.Serves(path) {
			_, err = w.Servers.Routes(ctx, path) // for its reason
		}
		if err != nil {
			return err
		}
		return &ModuleError{Path: path, Name: w.Root.Rel(path)}
	}
	for _, file := range w.Servers.Sources(path).Items {
		if filepath.Dir(file) == path && project.ModuleName(file) == filepath.Base(path) {
			return &ModuleError{Path: file, Name: w.Root.Rel(path)}
		}
	}
	return model.Problemf(model.InvalidArgument, "%s is a folder, and no module; name a file or a symbol",
		w.Root.Rel(path))
}

// modules lists those under a folder that have the name. One file stands for a module that is a folder.
func modules(w *session.Workspace, dir string, n name) []model.Symbol {
	if n.File != "" || n.Anchored || n.Signature != "" {
		return nil
	}
	var found []model.Symbol
	for _, path := range w.Servers.Sources(dir).Items {
		isNamed := project.ClassOf(n.spelt) == project.Source && namepath.Path{File: n.spelt}.Admits(path)
		if !isNamed && namepath.ModuleFit(n.Parts, path) < namepath.InModule {
			continue
		}
		module := fileSymbol(path)
		isRepeat := func(other model.Symbol) bool {
			return filepath.Dir(other.Path) == filepath.Dir(path) && other.Name == module.Name
		}
		if !slices.ContainsFunc(found, isRepeat) {
			found = append(found, module)
		}
	}
	return found
}

func fileSymbol(path string) model.Symbol {
	start := model.Location{Path: path, Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	extent := model.Extent{Start: start.Start(), End: start.End()}
	return model.Symbol{Name: project.ModuleName(path), Kind: wholeFile, Location: start, Extent: extent}
}

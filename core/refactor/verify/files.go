package verify

import (
	"context"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/lang"
)

// listFiles lists all that may depend on a file.
func (r *run) listFiles(home string) []string {
	view := r.analyzer.View
	listed := view.Files(r.checkout, func(path string) bool {
		return view.Checkout(path) == r.checkout && project.ClassOf(path) != project.Generated
	})
	r.Gaps.Add(listed.Gaps...)
	isManualPage := project.ManualPages(r.checkout, listed.Items) // which spells every name, and uses none
	paths := slices.DeleteFunc(listed.Items, func(path string) bool {
		return isManualPage(path) && lang.FamilyOf(path) != lang.FamilyOf(home)
	})
	paths = append(paths, IgnoredSources(view, home)...)
	for _, file := range r.Plan { // the server may edit a file in a folder that git ignores
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// IgnoredSources lists the files of a file's language and checkout that git ignores, such as local
// settings. Those in a folder that is ignored as a whole are taken for the output of a build.
func IgnoredSources(view *project.View, home string) []string {
	checkout, language := view.Checkout(home), lang.FamilyOf(home)
	return view.Present(checkout, func(path string) bool {
		return project.ClassOf(path) == project.Source && lang.FamilyOf(path) == language &&
			view.Ignored(path, false) && !view.Ignored(filepath.Dir(path), true) &&
			view.Owns(path) && view.Checkout(path) == checkout
	})
}

// sourcesSpelling parses the files of the subject's language that spell one of some words.
func (n *nameCheck) sourcesSpelling(ctx context.Context, words []string) ([]*names.File, error) {
	paths := slices.DeleteFunc(n.listFiles(n.Subject.Path), func(path string) bool {
		return lang.FamilyOf(path) != n.First().File.Language
	})
	likely, err := n.View.Spelling(ctx, model.Found[string]{Items: paths}, words...)
	if err != nil {
		return nil, err
	}
	if len(likely.Gaps) == 0 { // else the scan says which files it cannot read
		paths = likely.Items
	}
	files, err := n.scanAmong(ctx, n.Subject.Path, paths, func(file *names.File) bool {
		return slices.ContainsFunc(words, func(word string) bool { return names.Spells(file.Text.String(), word) })
	})
	if model.Is(err, model.TooLarge) {
		return nil, n.tooWide()
	}
	return slices.DeleteFunc(files, func(file *names.File) bool { return !file.IsParsed() }), err
}

func (n *nameCheck) tooWide() error {
	return model.Problemf(model.Unsupported,
		"what holds %s goes to too many places to follow; look for code that reads names at run time", n.Old)
}

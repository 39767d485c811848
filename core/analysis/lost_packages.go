package analysis

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/project"
)

// LostPackageGaps names the files that import a removed folder for which no file stood.
// No changed file leads to them, so they are not among the dependants.
func (a *Analyzer) LostPackageGaps(ctx context.Context, folders, removedFiles []string) (gaps model.Gaps) {
	importsFolders := func(path string) bool { return project.LanguageOf(path).FoldersArePackages }
	sources := map[string][]string{} // by checkout, since one removal can take many folders
	for _, folder := range folders {
		stoodFor := func(file string) bool {
			stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
			isItsModule := slices.Contains(project.LanguageOf(file).FolderModules, stem)
			return filepath.Dir(file) == folder && importsFolders(file) && isItsModule
		}
		if slices.ContainsFunc(removedFiles, stoodFor) || a.View.Ignored(folder, true) {
			continue
		}
		checkout := a.View.Checkout(folder)
		if _, isListed := sources[checkout]; !isListed {
			sources[checkout] = a.View.Files(checkout, importsFolders).Items
		}
		if importers := a.importersOfName(ctx, sources[checkout], filepath.Base(folder)); len(importers) > 0 {
			why := "it may import the removed folder " + a.Root.Rel(folder) + "; ask for its diagnostics"
			gaps.Add(model.GapAt(model.GapDependants, importers, why))
		}
	}
	return gaps
}

// importersOfName picks the files with an import that ends in a name. Their paths are root-relative.
func (a *Analyzer) importersOfName(ctx context.Context, files []string, name string) (importers []string) {
	// A file that cannot be read has no findings to change.
	spelling, _ := a.View.Spelling(ctx, model.Found[string]{Items: files}, name)
	names := func(i facts.Import) bool {
		takesModule := i.Name == "" || i.Name == facts.Wildcard
		return i.Name == name || takesModule && strings.HasSuffix("."+i.Module, "."+name)
	}
	for _, path := range spelling.Items {
		parsed := a.Revision(ctx, path, a.TextOrEmpty(path)).Facts
		if parsed == nil || slices.ContainsFunc(parsed.Imports, names) {
			importers = append(importers, a.Root.Rel(path))
		}
	}
	return importers
}

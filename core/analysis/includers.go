package analysis

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/core/servers"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
)

// inclusion is one source file taking in another file, by a directive that is no import.
type inclusion struct {
	catalog.Inclusion
	source, included string
}

// inclusionsByExtension has the directives that each kind of source file can hold.
var inclusionsByExtension = sync.OnceValue(func() map[string][]catalog.Inclusion {
	directives := map[string][]catalog.Inclusion{}
	for _, language := range catalog.Languages() {
		for extension := range language.Extensions {
			for _, directive := range language.Includes {
				if directive.Extension == "" || directive.Extension == extension {
					directives[extension] = append(directives[extension], directive)
				}
			}
		}
	}
	return directives
})

func canInclude(path string) bool { return inclusionsByExtension()[filepath.Ext(path)] != nil }

// inclusionsOf finds the source that takes in some files, present or not.
func (a *Analyzer) inclusionsOf(ctx context.Context, paths []string) ([]inclusion, error) {
	byCheckout, targets := map[string][]string{}, map[string]string{}
	for _, included := range paths {
		checkout := a.View.Checkout(included)
		for _, name := range a.pathsTo(included) {
			byCheckout[checkout], targets[name] = append(byCheckout[checkout], name), included
		}
	}
	var found []inclusion
	for _, checkout := range slices.Sorted(maps.Keys(byCheckout)) {
		sources, err := a.possibleIncluders(ctx, checkout, byCheckout[checkout])
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			for _, named := range a.inclusionsIn(source, byCheckout[checkout]) {
				named.included = targets[named.included]
				found = append(found, named)
			}
		}
	}
	return found, nil
}

// pathsTo lists a file's own path, and those through links.
func (a *Analyzer) pathsTo(file string) []string { return append(a.View.Watcher.Aliases(file), file) }

// possibleIncluders lists the source of a checkout that has a directive for one of the files, and spells its name.
func (a *Analyzer) possibleIncluders(ctx context.Context, checkout string, paths []string) ([]string, error) {
	byExtension := map[string][]string{}
	for _, source := range a.View.Files(checkout, canInclude).Items {
		byExtension[filepath.Ext(source)] = append(byExtension[filepath.Ext(source)], source)
	}
	var sources []string
	for _, extension := range slices.Sorted(maps.Keys(byExtension)) {
		var names []string
		for _, included := range paths {
			for _, directive := range inclusionsByExtension()[extension] {
				if directive.Takes(included) {
					names = append(names, directive.Words+" "+filepath.Base(included))
				}
			}
		}
		if len(names) == 0 {
			continue
		}
		// Source that cannot be read has no findings to change.
		spelling, err := a.View.Spelling(ctx, model.Found[string]{Items: byExtension[extension]}, names...)
		if err != nil {
			return nil, err
		}
		sources = append(sources, spelling.Items...)
	}
	return sources, nil
}

func (a *Analyzer) inclusionsIn(source string, paths []string) (found []inclusion) {
	content, err := a.View.Latest(source)
	if err != nil || a.Servers.Roles()(source) == servers.Aside {
		return nil
	}
	for _, directive := range inclusionsByExtension()[filepath.Ext(source)] {
		mayTake := func(included string) bool {
			return directive.Takes(included) && strings.Contains(content.String(), filepath.Base(included))
		}
		if !slices.ContainsFunc(paths, mayTake) {
			continue // which is much quicker to tell than what the directives name
		}
		for _, name := range directive.Names(content.String()) {
			for _, included := range paths {
				if mayName(name, included) && directive.Takes(included) {
					found = append(found, inclusion{directive, source, included})
				}
			}
		}
	}
	return found
}

// mayName reports whether a name leads to a file from some folder, since include folders are the build's secret.
func mayName(name, file string) bool {
	return strings.HasSuffix(file, path.Clean("/"+name))
}

// isNoticed reports whether the source's checker reads the included file again after some changes.
func (i inclusion) isNoticed(changes Changes) bool {
	return i.SeenBeside != "" && slices.ContainsFunc(changes, func(change Change) bool {
		return filepath.Dir(change.Path) == filepath.Dir(i.source) && i.SeenBeside.MatchString(change.Path)
	})
}

// addIncluders adds the source that takes in an affected file, and returns those not searched from yet.
func (s *dependantSearch) addIncluders(ctx context.Context, changes Changes) (added []string, err error) {
	inclusions, err := s.inclusionsOf(ctx, s.order)
	for _, found := range inclusions {
		change, isChanged := changes.Find(found.included)
		if found.Opaque && (!isChanged || !change.comesOrGoes()) {
			continue
		}
		if !found.Opaque && !found.isNoticed(changes) {
			reason := "it includes " + s.Root.Rel(found.included) +
				", and its checker may not notice the change there; " + cmp.Or(found.Advice, "rebuild it from scratch")
			s.gaps.Add(model.GapAt(model.GapDependants, []string{s.Root.Rel(found.source)}, reason))
		}
		s.likely[found.source] = true
		s.add(found.source)
		if !slices.Contains(s.exposed.paths, found.source) && !slices.Contains(added, found.source) {
			added = append(added, found.source)
		}
	}
	return added, err
}

// foreignSourceReaders maps the folders whose source takes in changed source of another language to such a file.
// A trial shows a server its own language and data, so it cannot tell what was found there before.
func (a *Analyzer) foreignSourceReaders(ctx context.Context, changes Changes) map[string]string {
	folders := map[string]string{}
	note := func(reader, read string) {
		language := project.LanguageOf(reader)
		if language.ID(read) == "" && language.ReadsData.Directive != "" {
			folders[filepath.Dir(reader)] = read
		}
	}
	var sources []string
	for _, change := range changes {
		if project.ClassOf(change.Path) != project.Source {
			continue
		}
		sources = append(sources, change.Path)
		if change.comesOrGoes() {
			readers, _ := a.embeddersOf(ctx, change.Path) // it fails only once ctx has ended, as the trial will
			for _, reader := range readers {
				note(reader, change.Path)
			}
		}
	}
	inclusions, _ := a.inclusionsOf(ctx, sources)
	for _, found := range inclusions {
		note(found.source, found.included)
	}
	return folders
}

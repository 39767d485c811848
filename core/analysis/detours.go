package analysis

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/internal/catalog"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
)

// These bound the source outside the project that one search follows imports through.
const (
	maxOutsideFiles = 5000
	maxOutsideBytes = 64 << 20
)

// detours holds the imports that leave the project, and all that they lead to until they come back.
// It gives the importers of each file. The graph has none of these, since it ends at the root.
type detours map[string][]string

// addDetoured adds the project's files that import an affected one by way of files outside,
// and reports whether any is new.
func (s *dependantSearch) addDetoured(importers detours) bool {
	before := len(s.order)
	seen := map[string]bool{}
	for queue := slices.Clone(s.order); len(queue) > 0; queue = queue[1:] {
		for _, importer := range importers[queue[0]] {
			if seen[importer] {
				continue
			}
			seen[importer] = true
			queue = append(queue, importer)
			if s.View.Owns(importer) {
				s.add(importer)
			}
		}
	}
	return len(s.order) > before
}

// findDetours starts from the files that could use a changed one, so it reads only what they import.
func (s *dependantSearch) findDetours(ctx context.Context, snapshot *index.Snapshot) (detours, error) {
	byLanguage := map[string][]string{}
	for _, path := range slices.Concat(s.candidates, s.conduits) {
		language := project.LanguageOf(path).Code()
		byLanguage[language] = append(byLanguage[language], path)
	}
	importers, disk := detours{}, s.store.outside.Disk(s.exposed.paths)
	for _, name := range slices.Sorted(maps.Keys(byLanguage)) {
		part, found := lang.OutsidesOf(name)
		if !found {
			continue
		}
		around := s.surroundings(ctx, name, disk)
		locate := part.Locator(around)
		if locate == nil {
			continue
		}
		walk := outsideWalk{Surroundings: around, view: s.View.View(), part: part, locate: locate, importers: importers}
		walk.leave(ctx, byLanguage[name], s.indexedImports(ctx, snapshot, byLanguage[name]))
		s.gaps.Add(walk.follow(ctx)...)
	}
	return importers, ctx.Err()
}

func (s *dependantSearch) surroundings(ctx context.Context, name string, disk *lang.Disk) lang.Surroundings {
	language, _ := catalog.Named(name)
	var linksOut []string
	for link, target := range s.View.Links(s.Root.String()) {
		if s.View.Owns(link) && !s.Root.Contains(target) && s.isImportable(link, target) {
			linksOut = append(linksOut, link)
		}
	}
	owns := func(path string) bool {
		return s.View.Owns(path) && !slices.ContainsFunc(linksOut, func(link string) bool { return root.Under(link, path) })
	}
	return lang.Surroundings{
		Disk: disk, Root: s.Root, Env: s.Servers.Env(), Owns: owns, LinksOut: linksOut,
		Manifests:   func() []string { return s.manifestsOf(language) },
		SearchPaths: func() []lang.SearchPath { return s.Servers.SearchPaths(ctx, language) },
	}
}

// isImportable reports whether a link leads to source or to a folder.
func (s *dependantSearch) isImportable(link, target string) bool {
	isFolder, _ := s.View.IsFolder(target) // what is absent is no folder
	return isFolder || project.ClassOf(link) == project.Source
}

// manifestsOf lists a language's manifests in the checkouts that have changed.
func (s *dependantSearch) manifestsOf(language catalog.Language) (manifests []string) {
	listed := map[string]bool{}
	for _, changed := range s.exposed.paths {
		if checkout := s.View.Checkout(changed); !listed[checkout] {
			listed[checkout] = true
			manifests = append(manifests, s.View.Manifests(language, checkout)...)
		}
	}
	return manifests
}

// indexedImports holds the imports of those files for which the graph speaks.
func (s *dependantSearch) indexedImports(
	ctx context.Context, snapshot *index.Snapshot, paths []string,
) map[string][]facts.Import {
	imports := map[string][]facts.Import{}
	if snapshot == nil {
		return imports
	}
	_ = s.ReadGraph(ctx, snapshot, func(g *graph.View) { // without it, the files are read
		for _, path := range paths {
			if name := s.Root.Rel(path); g.Speaks(name) {
				imports[path] = g.WrittenImports(name)
			}
		}
	})
	return imports
}

// outsideWalk follows one language's imports through the files outside the project.
type outsideWalk struct {
	lang.Surroundings
	view      *project.View // without an overlay, since what it reads is remembered
	part      lang.Outsides
	locate    lang.Locator
	importers detours
	// reached lists the source outside, nearest first.
	reached []string
}

// leave records the imports by which the project's files leave it.
func (w *outsideWalk) leave(ctx context.Context, own []string, indexed map[string][]facts.Import) {
	for _, path := range own {
		if ctx.Err() != nil {
			return
		}
		imports, isIndexed := indexed[path]
		if !isIndexed {
			imports = w.scan(path).imports // the search by spelling names a file that cannot be read
		}
		w.record(path, imports)
	}
}

// follow reads each file that is reached, and has a gap for those that it could not.
func (w *outsideWalk) follow(ctx context.Context) (gaps model.Gaps) {
	var size int64
	var unread []string
	for i := 0; i < len(w.reached) && ctx.Err() == nil; i++ {
		path := w.reached[i]
		size += w.Disk.Stamp(path).Size
		if i >= maxOutsideFiles || size > maxOutsideBytes {
			gaps.Add(w.gapAt(w.reached[i:], fmt.Sprintf("is past the %d files or %d MiB that are read outside the project",
				maxOutsideFiles, maxOutsideBytes>>20)))
			break
		}
		found := w.scan(path)
		if found.isUnread {
			unread = append(unread, path)
		}
		w.record(path, found.imports)
	}
	if len(unread) > 0 {
		gaps.Add(w.gapAt(unread, "cannot be read"))
	}
	return gaps
}

func (w *outsideWalk) gapAt(files []string, why string) model.Gap {
	var folders []string
	for _, path := range files {
		folders = append(folders, w.Root.Rel(filepath.Dir(path)))
	}
	slices.Sort(folders)
	return model.GapAt(model.GapDependants, slices.Compact(folders), "source here "+why+
		"; if it imports the project, its users may be affected, so check the whole project")
}

func (w *outsideWalk) record(importer string, imports []facts.Import) {
	for _, imported := range imports {
		for _, path := range w.locate(importer, imported) {
			isOwn := w.Owns(path)
			known := w.importers[path]
			isRepeated := len(known) > 0 && known[len(known)-1] == importer
			if isRepeated || isOwn && w.Owns(importer) {
				continue
			}
			if !isOwn && len(known) == 0 && project.ClassOf(path) == project.Source {
				w.reached = append(w.reached, path)
			}
			w.importers[path] = append(known, importer)
		}
	}
}

type scannedImports struct {
	imports  []facts.Import
	isUnread bool
}

func (w *outsideWalk) scan(path string) scannedImports {
	return lang.Remember(w.Disk, path, "imports", func() scannedImports {
		content, err := w.view.Bytes(path, project.MaxScanBytes)
		if err != nil {
			return scannedImports{isUnread: !model.Is(err, model.NotFound)}
		}
		return scannedImports{imports: w.part.ImportsIn(string(content))}
	})
}

package lsp

import (
	"path/filepath"
	"slices"

	"codeintel/internal/cflags"
	"codeintel/internal/lazy"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

var quotedInclude = lazy.MustCompile(`(?m)^[ \t]*#[ \t]*(?:include|import)[ \t]*"([^"\n]+)"`)

// includes is what has been found out about where a C or C++ project's headers are.
type includes struct {
	searched map[string]bool // folders looked at for flags, and headers read for their includes
	folders  []string        // those that flags name
}

// systemIncludeWatchers lists the folders that a compiler searches without a flag.
func systemIncludeWatchers(launch *Launch) []watcher {
	watchers := []watcher{treeWatcher("/usr/include"), treeWatcher("/usr/local/include")}
	for _, name := range cflags.Variables {
		for _, dir := range filepath.SplitList(launch.Env.Get(name)) {
			watchers = append(watchers, treeWatcher(resolve(launch.Dir, dir)))
		}
	}
	return watchers
}

// watchIncludes follows the headers that a document may reach outside the watched
// tree. clangd registers no watcher.
func (in *instance) watchIncludes(path string, content *text.Text) {
	if database, chosen := in.launch.Initialization["compilationDatabasePath"].(string); chosen {
		in.readFlags(database)
	}
	for dir := filepath.Dir(path); dir != "/"; dir = filepath.Dir(dir) {
		in.readFlags(dir)
		in.readFlags(filepath.Join(dir, "build"))
	}
	in.watchQuoted(path, content.String())
}

// readFlags reads, once, the compiler flags that a folder records.
func (in *instance) readFlags(dir string) {
	if in.docs.includes.searched[dir] {
		return
	}
	in.docs.includes.searched[dir] = true
	for _, name := range cflags.Records {
		if record := filepath.Join(dir, name); holds(dir, name) {
			in.watchers.add(fileWatcher(record))
			in.watchPlaces(cflags.Read(record))
		}
	}
}

func (in *instance) watchPlaces(places []cflags.Place) {
	for _, place := range places {
		switch {
		case place.IsHeader():
			in.watchers.add(fileWatcher(place.Path))
		case !slices.Contains(in.docs.includes.folders, place.Path):
			in.docs.includes.folders = append(in.docs.includes.folders, place.Path)
			if !in.disk.Covers(filepath.Join(place.Path, "header.h")) {
				in.watchers.add(treeWatcher(place.Path))
			}
		}
	}
}

// watchQuoted follows the quoted includes of a file and of those that it includes,
// since a path such as "../x.h" can lead out of every folder that flags name.
func (in *instance) watchQuoted(path, source string) {
	dirs := append([]string{filepath.Dir(path)}, in.docs.includes.folders...)
	for _, include := range quotedInclude.FindAllStringSubmatch(source, -1) {
		name := include[1]
		header := resolve(dirs[0], name)
		if at := slices.IndexFunc(dirs, func(dir string) bool { return holds("/", resolve(dir, name)) }); at >= 0 {
			header = resolve(dirs[at], name)
		}
		if in.docs.includes.searched[header] {
			continue
		}
		in.docs.includes.searched[header] = true
		if !in.followsHeader(header) {
			in.watchers.add(fileWatcher(header))
		}
		content, _ := text.ReadBytes(header, text.MaxFileBytes)
		in.watchQuoted(header, string(content))
	}
}

// followsHeader reports whether a header is followed without a watcher of its own.
func (in *instance) followsHeader(header string) bool {
	if in.disk.Covers(header) {
		return true
	}
	inFolder := func(dir string) bool {
		return root.Under(dir, header) && !in.disk.Covers(filepath.Join(dir, "header.h"))
	}
	return matches(in.heard.patterns.reads, header) && slices.ContainsFunc(in.docs.includes.folders, inFolder)
}

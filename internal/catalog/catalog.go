// Package catalog describes languages and pinned tools as embedded data. Code
// elsewhere tests a capability or a named quirk, never a server's name.
package catalog

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"codeintel"
)

// Language is one lang/NAME/language.yaml.
type Language struct {
	Name  string `yaml:"name"`
	Title string `yaml:"title"`
	// Extensions maps a dotted suffix to its LSP language id.
	Extensions map[string]string `yaml:"extensions"`
	// Files does so for the names, as shell patterns, that the suffix does not settle.
	// A pattern with an empty id excepts names from the others.
	Files map[string]string `yaml:"files"`
	// Comments spare a search for uses the names in them.
	Comments Comments `yaml:"comments"`
	// Grammars say how its files are parsed. A language without them is not in the graph.
	Grammars []Grammar `yaml:"grammars"`
	// NamedOnly: such files lie about in projects of every language, so they are
	// checked when named, and left out of work on whole folders.
	NamedOnly bool `yaml:"named_only"`
	// Prototypes: a function may be declared in one place and defined in another.
	Prototypes bool `yaml:"prototypes"`
	// RootMarkers are the files whose nearest folder is a project's root.
	RootMarkers []string `yaml:"root_markers"`
	// WorkspaceMarkers win over those: a file's name, and a text that it must hold.
	WorkspaceMarkers map[string]string `yaml:"workspace_markers"`
	// ProjectFiles are other names that the servers read, as shell patterns.
	ProjectFiles []string `yaml:"project_files"`
	// BuildOutput is the evidence by which a folder is known to be written by the language's tools.
	BuildOutput []BuildOutput `yaml:"build_output"`
	// Imports names the other languages whose files this one's can use.
	Imports []string `yaml:"imports"`
	// FolderModules are the stems of the files that imports name by their folder; "*" is all.
	FolderModules []string `yaml:"folder_modules"`
	// FoldersArePackages: an import can name a folder that holds no source.
	FoldersArePackages bool `yaml:"folders_are_packages"`
	// ImportRoots: its environment says where absolute imports start, which the graph must know.
	ImportRoots bool `yaml:"import_roots"`
	// ReadsData says which files that are not source its checker reads.
	ReadsData DataFiles `yaml:"reads_data"`
	// Includes are the other ways in which its source takes in a file.
	Includes []Inclusion `yaml:"includes"`
	// Shebang matches the first line of a script in this language that has no extension.
	Shebang Pattern `yaml:"shebang"`
	// Variables decide which runtime and dependencies a project is read with. ServerVariables
	// are read by the server itself, so that another value needs another server.
	Variables       []string `yaml:"variables"`
	ServerVariables []string `yaml:"server_variables"`
	// UsedFrom lists the files in other formats that can use the language's names.
	UsedFrom []Foreign `yaml:"used_from"`
	// Uses let a search for a declaration pass over files that only use the name.
	Uses     []Use     `yaml:"uses"`
	Servers  []Server  `yaml:"servers"`
	Adapters []Adapter `yaml:"adapters"`
}

// BuildOutput is one kind of evidence that a build writes to a folder. It applies only to
// folders in which git tracks nothing.
type BuildOutput struct {
	// Files are shell patterns, each with a literal suffix, for a manifest or for a marker that a build leaves.
	Files []string `yaml:"files"`
	// Folders are shell patterns for the output, from the file's folder. "." is that folder itself.
	Folders []string `yaml:"folders"`
	// Settings are the dotted keys by which a JSON manifest names its output. With Folders too,
	// only those of them count that a setting names, or names something in.
	Settings []string `yaml:"settings"`
	// Holds, if set, must match the manifest's text.
	Holds Pattern `yaml:"holds"`
	// Unless is a name that voids the evidence by lying beside the file.
	Unless string `yaml:"unless"`
}

// DataFiles describes the data that source files can import or embed.
type DataFiles struct {
	// Suffixes are the endings of its names; "" stands for any.
	Suffixes []string `yaml:"suffixes"`
	// Directive, if set, is spelt by each source file that embeds data from its folder or below.
	// Without it, such a file spells the data's name.
	Directive string `yaml:"directive"`
	// Nests: such a file is read as code, and can include others.
	Nests bool `yaml:"nests"`
}

// Match reports whether a file can be such data.
func (d DataFiles) Match(path string) bool {
	return slices.ContainsFunc(d.Suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
}

// Foreign is a kind of file that the language's server does not read.
type Foreign struct {
	// Files matches their paths from the root, and Declared, if set, the path of the declaration.
	Files    Pattern `yaml:"files"`
	Declared Pattern `yaml:"declared"`
	// TopLevel matches a line that may use a module's name, and Member one that may use a class's.
	// ForName compiles them.
	TopLevel string `yaml:"top_level"`
	Member   string `yaml:"member"`
	// WholeModules, if set, matches a file that may import a whole module, and use its names as members.
	WholeModules Pattern `yaml:"whole_modules"`
	Title        string  `yaml:"title"`
}

// Qualifies reports whether a text of this kind may use a module's names as members.
func (f Foreign) Qualifies(content string) bool {
	return f.WholeModules != "" && f.WholeModules.MatchString(content)
}

// Imports reports whether such files hold code that can import any module.
func (f Foreign) Imports() bool { return f.TopLevel != "" && f.Declared == "" }

// Languages returns the catalogue, in file order. Callers must not change it.
var Languages = sync.OnceValue(func() []Language {
	languages := decodeAll[Language](codeintel.LanguageFiles, "lang/*/language.yaml")
	for _, language := range languages {
		for i, server := range language.Servers {
			if server.Like != "" {
				lender := languages[slices.IndexFunc(languages, func(l Language) bool { return l.Name == server.Like })]
				language.Servers[i] = lender.Servers[slices.IndexFunc(lender.Servers, func(s Server) bool { return s.Name == server.Name })]
			}
		}
	}
	return languages
})

// decodeAll panics on bad data: it is compiled in, and a test loads all of it.
func decodeAll[T any](files fs.FS, pattern string) []T {
	names, _ := fs.Glob(files, pattern)
	all := make([]T, len(names))
	for i, name := range names {
		content, _ := fs.ReadFile(files, name)
		decoder := yaml.NewDecoder(bytes.NewReader(content))
		decoder.KnownFields(true)
		if err := decoder.Decode(&all[i]); err != nil {
			panic(fmt.Sprintf("catalog: %s: %v", name, err))
		}
	}
	return all
}

// Named finds a language by its name.
func Named(name string) (Language, bool) {
	return first(func(l Language) bool { return l.Name == name })
}

// ForFile finds the language that claims a file's extension.
func ForFile(path string) (Language, bool) {
	if i, found := byExtension()[strings.ToLower(filepath.Ext(path))]; found {
		return Languages()[i], true
	}
	return first(func(l Language) bool { return l.Files != nil && l.ID(path) != "" })
}

var byExtension = sync.OnceValue(func() map[string]int {
	index := map[string]int{}
	for i, language := range Languages() {
		for extension := range language.Extensions {
			index[extension] = i
		}
	}
	return index
})

// IDFor is the LSP language id under which a server knows a file, or "" if it is not the server's.
func IDFor(server, path string) string {
	language, _ := ForFile(path)
	if !slices.ContainsFunc(language.Servers, func(s Server) bool { return s.Name == server }) {
		return ""
	}
	return language.ID(path)
}

func first(matches func(Language) bool) (Language, bool) {
	if i := slices.IndexFunc(Languages(), matches); i >= 0 {
		return Languages()[i], true
	}
	return Language{}, false
}

// ID is the LSP language id of a file, or "" if it is not of this language.
func (l Language) ID(path string) string {
	found := l.Extensions[strings.ToLower(filepath.Ext(path))]
	for pattern, id := range l.Files {
		// The pattern covers as many of the path's last parts as it has itself.
		start := len(path)
		for range strings.Count(pattern, "/") + 1 {
			start = strings.LastIndexByte(path[:max(start, 0)], '/')
		}
		if matched, _ := filepath.Match(pattern, path[start+1:]); !matched {
			continue
		}
		if id == "" {
			return ""
		}
		found = id
	}
	return found
}

// Configures reports whether a file is one of the language's manifests or settings.
func (l Language) Configures(path string) bool {
	name := filepath.Base(path)
	return slices.Contains(l.RootMarkers, name) || slices.ContainsFunc(l.ProjectFiles, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}

package graph

import (
	"iter"
	"path"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/facts"
)

// File is a source file or a manifest in one state of the project. A Family must not change it.
type File struct {
	*facts.File
	// Path and Folder are relative to the root, which is ".".
	Path, Folder string
	IsManifest   bool
	// Settings is what the family read in a manifest.
	Settings any
	// ForTests marks a file that holds tests or is there to serve them.
	ForTests bool
	// Unparsed marks a file without facts: its parser failed, or it is gone.
	Unparsed bool

	digest                      string
	family                      *family
	copied, malformed, replaced bool

	children        map[facts.DefID][]facts.DefID // built on need, as are the next
	needs, mayNeeds importedFiles
	importers       Users
}

func (v *View) newFile(name, digest string, parsed *facts.File) *File {
	grammar, _ := catalog.GrammarFor(name)
	f := &File{
		File:       parsed,
		Path:       name,
		Folder:     path.Dir(name),
		IsManifest: grammar.IsManifest(),
		Unparsed:   parsed == nil,
		digest:     digest,
		family:     v.familyNamed(grammar.Family),
	}
	if f.Unparsed {
		f.File = &facts.File{Language: grammar.Name}
	}
	rules := f.family.rules
	f.ForTests = rules.IsTestFile(name)
	f.copied = rules.IsCopy(name)
	if f.IsManifest {
		var err error
		f.Settings, err = rules.ReadManifest(f.Language, []byte(f.Text))
		f.malformed = err != nil
	}
	return f
}

// Node is the file's top level, whose children are its outermost definitions.
func (f *File) Node() Node { return Node{f, facts.TopLevel} }

// TopLevelNames lists the names of the file's outermost definitions.
func (f *File) TopLevelNames() (names []string) {
	for _, id := range f.childrenOf(facts.TopLevel) {
		names = append(names, f.Defs[id].Name)
	}
	return names
}

// childrenOf lists the definitions directly under parent.
func (f *File) childrenOf(parent facts.DefID) []facts.DefID {
	if f.children == nil {
		f.children = map[facts.DefID][]facts.DefID{}
		for i, d := range f.Defs {
			f.children[d.Parent] = append(f.children[d.Parent], facts.DefID(i))
		}
	}
	return f.children[parent]
}

func compareFiles(a, b *File) int { return strings.Compare(a.Path, b.Path) }

// Upward visits a folder and each one above it, ending with the root, ".".
func Upward(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		at := folder
		for yield(at) && at != "." && at != "/" {
			at = path.Dir(at)
		}
	}
}

// Within reports whether name is folder or lies below it.
func Within(name, folder string) bool {
	rest, found := strings.CutPrefix(name, folder)
	return folder == "." || found && (rest == "" || rest[0] == '/')
}

// Filter returns a new list of the items to keep.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// WordSet is the set of the words in a text.
func WordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

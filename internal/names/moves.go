package names

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Relocation is what is known about one file or folder that moves.
type Relocation struct {
	View     *project.View
	From, To string
	// Moved is the file itself, and is parsed. For a folder it is the first of Inside, or else any of its files.
	Moved *File
	// Folders are those that move whole, and Inside the parsed files of the language that this one holds.
	Folders root.Moves
	Inside  []*File
	// Others are the files of any other kind that spell the name of what moves.
	Others []*File
	// Files are the parsed ones of its language that spell its old or new name, or may search for files.
	Files []*File
	// Rewritten is the text of a node once the edit is applied.
	Rewritten func(file *File, n *syntax.Node) string
}

// ChangesFolder tells a move from a mere change of name.
func (m *Relocation) ChangesFolder() bool { return filepath.Dir(m.From) != filepath.Dir(m.To) }

// Place is where a path lies after the move.
func (m *Relocation) Place(path string) string {
	return append(root.Moves{{From: m.From, To: m.To}}, m.Folders...).Place(path)
}

// Respell gives a path that starts at a file as it must be written after the move, and says if that differs.
func (m *Relocation) Respell(file, written string) (path string, differs bool) {
	dir, target := filepath.Dir(m.Place(file)), m.Place(filepath.Join(filepath.Dir(file), written))
	path, _ = filepath.Rel(dir, target) // both are absolute
	return path, !filepath.IsAbs(written) && filepath.Join(dir, written) != target
}

// Contents are the moves of the files in a folder.
func (m *Relocation) Contents() []*Relocation {
	var contents []*Relocation
	for _, file := range m.Inside {
		contents = append(contents, &Relocation{
			View: m.View, From: file.Path, To: m.Place(file.Path), Moved: file,
			Folders: m.Folders, Rewritten: m.Rewritten,
		})
	}
	return contents
}

// Top stands for the moved file as a whole.
func (m *Relocation) Top() Use { return Use{File: m.Moved, Role: PlainText} }

// Above lists the project's folders that hold a path, nearest first.
func (m *Relocation) Above(path string) []string {
	var folders []string
	for path != m.View.Root.String() && m.View.Root.Contains(path) {
		path = filepath.Dir(path)
		folders = append(folders, path)
	}
	return folders
}

// SpeltModules is for a language in which MoveHazards cover all that a move
// can do to the files that do not spell the module's name.
type SpeltModules interface{ SpellsModules() }

// Assets is for a language whose code imports files of any kind, such as styles and images.
type Assets interface {
	// AssetHazards is MoveHazards for such a file. The relocation has only its View, paths, Files and Rewritten.
	AssetHazards(m *Relocation) []Hazard
}

// Custom is a way in which tools find files without any import.
type Custom struct {
	// Path matches a path from the root, with a slash before it.
	Path *lazy.Regexp
	// AnyPlace: it is enough that the new path matches too.
	AnyPlace bool
	// Finder says who looks.
	Finder string
}

// CheckCustoms flags a file that tools find at only one of its two paths, or as something else.
func (m *Relocation) CheckCustoms(found *Hazards, customs ...Custom) {
	for _, custom := range customs {
		before := custom.Path.MatchString("/" + m.View.Root.Rel(m.From))
		after := custom.Path.MatchString("/" + m.View.Root.Rel(m.To))
		switch {
		case before && after && (custom.AnyPlace || custom.Path.MatchString(m.withinFolder())):
		case before:
			found.Add(Convention, m.Top(), "%s by its name or place", custom.Finder)
		case after:
			found.Add(Convention, m.Top(), "%s by its new name or place", custom.Finder)
		}
	}
}

// withinFolder is the part of a file's path that moves with its folder, or "".
func (m *Relocation) withinFolder() string {
	for _, folder := range m.Folders {
		if root.Under(folder.From, m.From) {
			return m.From[len(folder.From):]
		}
	}
	return ""
}

// CheckCompanion flags another file that belongs to the moved one by its path, if there is one.
func (m *Relocation) CheckCompanion(found *Hazards, path string) {
	if path != m.From && m.View.Exists(path) {
		found.Add(Lookalike, m.Top(), "%s belongs to this file by its path; move it too", m.View.Root.Rel(path))
	}
}

// Search is code that lists a folder, or loads a file whose name it computes.
type Search struct {
	Call *syntax.Node
	// Text is all the code that the path is made of.
	Text string
	// FromOwnFolder: the path starts where the searching file lies. Recursive: it takes in subfolders.
	FromOwnFolder, Recursive bool
}

// CheckSearch flags a search that finds the file at only one of its paths, or under another name.
func (m *Relocation) CheckSearch(found *Hazards, file *File, search Search) {
	before, after := m.finds(file, search, m.From), m.finds(file, search, m.To)
	switch {
	case before && after && search.Recursive:
	case before:
		found.Add(Reflection, file.UseOf(search.Call), "this may find the file by its old name or folder")
	case after:
		found.Add(Reflection, file.UseOf(search.Call), "this may now find the file in its new folder")
	}
}

var (
	wantedExtension = lazy.MustCompile("[*}](\\.\\w+)[\"'`]")
	folderWord      = lazy.MustCompile(`[\w-]+`)
)

func (m *Relocation) finds(file *File, search Search, path string) bool {
	if wanted := wantedExtension.FindStringSubmatch(search.Text); wanted != nil {
		if project.LanguageOf("any"+wanted[1]).Name != m.Moved.Language {
			return false
		}
	}
	namesFolderIn := func(dir string) bool {
		return slices.ContainsFunc(folderWord.FindAllString(search.Text, -1), func(word string) bool {
			isFolder, _ := m.View.IsFolder(filepath.Join(dir, word))
			return isFolder && filepath.Join(dir, word) != filepath.Dir(file.Path)
		})
	}
	folders := m.Above(path)
	if !search.Recursive {
		folders = folders[:1]
	}
	return slices.ContainsFunc(folders, func(dir string) bool {
		named := dir != m.View.Root.String() && text.IndexWord(search.Text, filepath.Base(dir)) >= 0
		own := search.FromOwnFolder && dir == filepath.Dir(file.Path) && !namesFolderIn(filepath.Dir(dir))
		return (named || own) && !namesFolderIn(dir)
	})
}

// Expand is the text of an expression and of all that its variables are made of.
// Sources gives the expressions from which a node gets its value, if it is a variable.
func Expand(expression *syntax.Node, sources func(*syntax.Node) []*syntax.Node) string {
	parts := []*syntax.Node{expression}
	var all strings.Builder
	for i := 0; i < len(parts); i++ {
		all.WriteString(parts[i].Text() + "\n")
		for _, token := range Tokens(parts[i]) {
			for _, source := range sources(token) {
				if source != nil && !slices.Contains(parts, source) {
					parts = append(parts, source)
				}
			}
		}
	}
	return all.String()
}

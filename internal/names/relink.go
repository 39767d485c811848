package names

import (
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// Relink is how one language's files follow the move of a file or a folder.
type Relink struct {
	// Along are the other files and folders that are one module or package with it, and move too.
	Along root.Moves
	// NewFiles are the texts that the new place needs, by path.
	NewFiles map[string]string
	// Rewrite is given the files that move, those that spell Word, and those of Also. It is nil if nothing
	// has to change. Left are the imports that may name what moves, and that it could not update.
	Rewrite func(file *File, meaning Meanings) (edits []model.TextEdit, left []Use)
	Word    string
	Also    []string
	// Module, if there is one, is the file to which the server leads from a name of what moves.
	Module string
}

// Meaning is what a spelling of a Relink's Word means to the server.
type Meaning int

// The meanings.
const (
	Unknown Meaning = iota
	TheModule
	Another
)

// Meanings are those of one file, by where each spelling starts.
type Meanings map[model.Offset]Meaning

// Replace is the edit that puts other text in the place of a use.
func (u Use) Replace(with string) model.TextEdit {
	return model.TextEdit{Start: u.Start, End: u.End, NewText: with}
}

// Packages is for a language in which a file declares the name of its folder, or of another file.
type Packages interface {
	// Named is the file or folder whose name a use declares, or "". Renaming that use is a move.
	Named(use Use, exists func(path string) bool) string
}

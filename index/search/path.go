package search

import (
	"path"
	"slices"
	"strings"
)

// File is one searchable file. It never changes once it is in use.
type File struct {
	Path     string
	Document Document
	// Vectors are the chunks' embeddings, or nil.
	Vectors Vectors

	role    Role
	name    []term // the words of the file's name, then all of them joined
	folders []term
	stem    string // the name in lower case, without its extension
}

// Names under which a file stands for its folder.
var folderFiles = set("index __init__ mod lib main")

// File prepares a path and its document for searching.
func (b *Builder) File(name string, document Document, vectors Vectors) *File {
	f := &File{Path: name, Document: document, Vectors: vectors, role: RoleOf(name)}
	if f.role == Source && document.field(3)&flagGenerated != 0 {
		f.role = Vendored
	}
	dir, base := path.Split(name)
	base, _, _ = strings.Cut(strings.TrimPrefix(base, "."), ".")
	if folderFiles[base] && dir != "" {
		dir, base = path.Split(strings.TrimSuffix(dir, "/"))
	}
	f.stem = strings.ToLower(base)
	f.name = slices.Clone(b.terms([]byte(strings.ReplaceAll(base, "-", "_"))))
	identifiers([]byte(dir), func(identifier []byte) { f.folders = append(f.folders, b.terms(identifier)...) })
	return f
}

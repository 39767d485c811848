package model

// Offset counts bytes into one revision of a file, byte order mark included.
type Offset int

// TextEdit replaces the bytes from Start up to End.
type TextEdit struct {
	Start, End Offset
	NewText    string
}

// FileEdit is a set of edits, all relative to the revision with this digest.
type FileEdit struct {
	Path   string // absolute, links resolved
	Digest string
	Edits  []TextEdit
}

// ChangeKind is what happened to a path.
type ChangeKind int

// The kinds of change, numbered as LSP does.
const (
	Created ChangeKind = iota + 1
	Changed
	Deleted
)

// Change is one file that appeared, changed or went away.
type Change struct {
	Path string // absolute
	Kind ChangeKind
}

package edits

import (
	"errors"
	"io/fs"
	"time"
)

// FileSystem is every operation that the journal makes on a disk. Nothing is
// durable until it is synced: a file for its bytes, a folder for its names.
type FileSystem interface {
	// Read loads a regular file. It fails with errNotPlain for anything else, and
	// for a path that leads through a link, and with errTooLarge past limit bytes.
	Read(path string, limit int) ([]byte, Attributes, error)
	// Exists reports whether anything has this name. It fails with errNotPlain for
	// a path that leads through a link.
	Exists(path string) (bool, error)
	// Create makes a file that must not exist. Nil attributes are the user's defaults.
	Create(path string, content []byte, like *Attributes) error
	// Overwrite changes a file's bytes in place, which is not atomic.
	Overwrite(path string, content []byte) error
	// Rename fails with errors.ErrUnsupported where the file system lacks the mode.
	Rename(from, to string, mode RenameMode) error
	// Remove deletes a file or an empty folder.
	Remove(path string) error
	Mkdir(path string, mode fs.FileMode) error
	Sync(path string) error
	List(dir string) ([]Entry, error)
	// TryLock takes a lock that dies with its process, or fails with errLocked.
	TryLock(path string) (unlock func(), err error)
}

// RenameMode says what becomes of a file that has the new name already.
type RenameMode int

// The modes.
const (
	Replacing  RenameMode = iota // it is deleted
	OnlyIfFree                   // it stays, and the rename fails with fs.ErrExist
	Exchanging                   // it gets the old name
)

// Attributes are what a file keeps when its bytes are replaced.
type Attributes struct {
	Mode     fs.FileMode       `json:"mode"`
	UID      int               `json:"uid"`
	GID      int               `json:"gid"`
	Extended map[string][]byte `json:"extended,omitempty"`
	// InPlace: a replacement would lose the file's hard links or owner, or cannot
	// be made in its folder, so it is overwritten instead.
	InPlace  bool `json:"in_place,omitempty"`
	ReadOnly bool `json:"-"`
}

// Entry is one name in a folder.
type Entry struct {
	Name     string
	Size     int64
	Modified time.Time
}

var (
	errNotPlain = errors.New("not a regular file, or reached through a link")
	errTooLarge = errors.New("larger than the limit")
	errLocked   = errors.New("locked by another process")
)

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

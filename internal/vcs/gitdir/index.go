package gitdir

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"codeintel/internal/text"
)

const (
	maxIndexBytes = 512 << 20
	// maxPathBytes keeps entries that each repeat the one before from filling the memory.
	maxPathBytes = 4096
)

var errIndexFormat = errors.New("it is damaged, or of an unknown format")

// Kind is what an entry of an index or a tree stands for: the type bits of its mode.
type Kind uint32

// The kinds of entry.
const (
	Folder  Kind = 0o040000 // in a sparse index, a whole folder that is not checked out
	File    Kind = 0o100000
	Symlink Kind = 0o120000
	Gitlink Kind = 0o160000 // a submodule, by its commit
)

// KindOf is the kind of an entry with this mode.
func KindOf(mode uint32) Kind { return Kind(mode & 0o170000) }

// Entry is one path that git tracks.
type Entry struct {
	Name string // relative to the top; a folder's ends with a slash
	ID   string
	Kind Kind
	// SkipWorktree: a sparse checkout leaves the path out, so its absence is no deletion.
	SkipWorktree bool
	// Stat is the file's when git last saw that it held ID.
	Stat Stat
}

// Stat is a file's metadata as the index stores it, each number cut to 32 bits.
type Stat struct {
	Changed, Modified Time
	Size              uint32
}

// Time is a time as the index stores it.
type Time struct{ Seconds, Nanoseconds uint32 }

// Index is git's list of tracked paths, sorted by name. A path in conflict has several entries.
type Index struct {
	Entries []Entry
	Written time.Time
}

func (c *Checkout) indexFile() string { return filepath.Join(c.GitDir, "index") }

// IDBytes is the length of the repository's object ids.
func (c *Checkout) IDBytes() int {
	if ReadConfig(filepath.Join(c.CommonDir, "config")).Get("extensions.objectformat") == "sha256" {
		return sha256.Size
	}
	return sha1.Size
}

// ReadIndex reads the index, split or not. With an error it returns the entries before the fault.
func (c *Checkout) ReadIndex() (Index, error) {
	info, err := os.Stat(c.indexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return Index{}, nil // nothing was ever added
	}
	if err != nil {
		return Index{}, err
	}
	idBytes := c.IDBytes()
	entries, extensions, err := readIndexFile(c.indexFile(), idBytes)
	if link := extension(extensions, "link"); link != nil {
		entries, err = c.joinShared(entries, link, idBytes)
	}
	return Index{Entries: entries, Written: info.ModTime()}, err
}

func readIndexFile(path string, idBytes int) (entries []Entry, extensions []byte, err error) {
	data, err := text.ReadBytes(path, maxIndexBytes)
	if err != nil {
		return nil, nil, err
	}
	return parseIndex(data, idBytes)
}

// parseIndex reads an index of version 2, 3 or 4, as gitformat-index(5) describes them.
func parseIndex(data []byte, idBytes int) (entries []Entry, extensions []byte, err error) {
	if len(data) < 12 || string(data[:4]) != "DIRC" {
		return nil, nil, errIndexFormat
	}
	version := binary.BigEndian.Uint32(data[4:])
	count := binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 {
		return nil, nil, errIndexFormat
	}
	reader := entryReader{rest: data[12:], idBytes: idBytes, compressed: version == 4}
	for range count {
		entry, ok := reader.next()
		if !ok {
			return entries, nil, errIndexFormat
		}
		entries = append(entries, entry)
	}
	if len(reader.rest) < idBytes {
		return entries, nil, errIndexFormat
	}
	return entries, reader.rest[:len(reader.rest)-idBytes], nil // a checksum ends the file
}

type entryReader struct {
	rest       []byte
	idBytes    int
	compressed bool // a name is stored as its difference from the previous one
	previous   string
}

func (r *entryReader) next() (entry Entry, ok bool) {
	const idAt = 40 // after ten numbers
	const hasMoreFlags, skipWorktree = 0x40, 0x40
	data, flagsAt := r.rest, idAt+r.idBytes
	if len(data) <= flagsAt+4 {
		return Entry{}, false
	}
	number := func(n int) uint32 { return binary.BigEndian.Uint32(data[4*n:]) }
	entry.Stat = Stat{Changed: Time{number(0), number(1)}, Modified: Time{number(2), number(3)}, Size: number(9)}
	entry.Kind = KindOf(number(6))
	entry.ID = hex.EncodeToString(data[idAt:flagsAt])

	nameAt := flagsAt + 2
	if data[flagsAt]&hasMoreFlags != 0 {
		entry.SkipWorktree = data[nameAt]&skipWorktree != 0
		nameAt += 2
	}
	prefix := ""
	if r.compressed {
		dropped, width := varint(data[nameAt:])
		if dropped < 0 || dropped > len(r.previous) {
			return Entry{}, false
		}
		prefix = r.previous[:len(r.previous)-dropped]
		nameAt += width
	}
	length := bytes.IndexByte(data[nameAt:], 0)
	if length < 0 || len(prefix)+length > maxPathBytes {
		return Entry{}, false
	}
	entry.Name = prefix + string(data[nameAt:nameAt+length])

	end := nameAt + length + 1
	if !r.compressed {
		end = (end + 7) &^ 7 // padding
	}
	r.previous = entry.Name
	r.rest = data[min(end, len(data)):]
	return entry, true
}

// varint reads git's own encoding of a number, which is not that of encoding/binary.
func varint(data []byte) (value, width int) {
	value = int(data[0] & 0x7f)
	for width = 1; data[width-1]&0x80 != 0 && width < len(data); width++ {
		value = (value+1)<<7 | int(data[width]&0x7f)
	}
	return value, width
}

// extension finds one of the sections that follow the entries, or returns nil.
func extension(sections []byte, signature string) []byte {
	for len(sections) >= 8 {
		end := 8 + int(binary.BigEndian.Uint32(sections[4:]))
		if end > len(sections) {
			break
		}
		if string(sections[:4]) == signature {
			return sections[8:end]
		}
		sections = sections[end:]
	}
	return nil
}

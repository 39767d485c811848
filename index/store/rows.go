package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync"

	"codeintel/internal/stamp"
)

// Key names a content in a language.
type Key [16]byte

// Blob is one kind of thing derived from a content.
type Blob struct {
	Kind string
	Key  Key
	Data []byte
}

// Record is what is known of a root as a whole.
type Record struct {
	// Recorded is set by the start of a build.
	Recorded bool
	// Ready is set by the transaction that ends a build.
	Ready     bool
	Embedding string
}

// Entry is a file, or a file or folder that is left out.
type Entry struct {
	Path  string // root-relative
	Stamp stamp.Stamp
	Skip  string // why it is left out, if it is
}

// File says that a path had a content while it had a stamp.
type File struct {
	Entry
	Digest [32]byte
	Key    Key
}

var checksumTable = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// checksum covers a row's name too, so that data under the wrong name fails it.
func checksum(name, data []byte) uint32 {
	return crc32.Update(crc32.Checksum(name, checksumTable()), checksumTable(), data)
}

func seal(name, data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data[:len(data):len(data)], checksum(name, data))
}

func (s *Store) unseal(name, sealed []byte) ([]byte, error) {
	end := len(sealed) - 4
	if end < 0 || binary.LittleEndian.Uint32(sealed[end:]) != checksum(name, sealed[:end]) {
		return nil, s.damaged("a row fails its checksum")
	}
	return sealed[:end], nil
}

// Record returns the root's record, which is empty if there is none.
func (s *Store) Record(ctx context.Context, root string) (Record, error) {
	var r Record
	row := s.db.QueryRowContext(ctx, "SELECT 1, ready, embedding FROM roots WHERE path = ?", root)
	err := row.Scan(&r.Recorded, &r.Ready, &r.Embedding)
	if errors.Is(err, sql.ErrNoRows) {
		return r, nil
	}
	return r, s.classify(err)
}

const fileRowBytes = 4*8 + 32 + len(Key{})

// Files returns a root's files, sorted by path.
func (s *Store) Files(ctx context.Context, root string) ([]File, error) {
	var files []File
	err := s.each(ctx, func(path, sealed []byte) error {
		row, err := s.unseal(path, sealed)
		if err != nil {
			return err
		}
		number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(row[8*i:])) }
		stamped := stamp.Stamp{Size: number(0), Modified: number(1), Changed: number(2), Inode: number(3)}
		files = append(files, File{
			Entry:  Entry{Path: string(path), Stamp: stamped, Skip: string(row[fileRowBytes:])},
			Digest: [32]byte(row[32:]), Key: Key(row[64:]),
		})
		return nil
	}, `SELECT CAST(path AS BLOB), row FROM files
		WHERE root = (SELECT id FROM roots WHERE path = ?) ORDER BY path`, root)
	return files, err
}

func (f *File) row() []byte {
	row := make([]byte, 0, fileRowBytes+len(f.Skip))
	for _, n := range []int64{f.Stamp.Size, f.Stamp.Modified, f.Stamp.Changed, f.Stamp.Inode} {
		row = binary.LittleEndian.AppendUint64(row, uint64(n))
	}
	return seal([]byte(f.Path), append(append(append(row, f.Digest[:]...), f.Key[:]...), f.Skip...))
}

// Blobs returns those of the wanted blobs that are stored.
func (s *Store) Blobs(ctx context.Context, kind string, keys ...Key) (map[Key][]byte, error) {
	found := make(map[Key][]byte, len(keys))
	packed := make([]byte, 0, len(keys)*len(Key{}))
	for _, key := range keys {
		packed = append(packed, key[:]...)
	}
	keep := func(key, sealed []byte) error {
		data, err := s.unseal(key, sealed)
		if err == nil {
			found[Key(key)] = data
		}
		return err
	}
	if len(keys) == 1 { // the usual case, and much cheaper to prepare
		return found, s.each(ctx, keep, "SELECT key, data FROM blobs WHERE kind = ? AND key = ?", kind, packed)
	}
	const perQuery = 128 * len(Key{}) // substr copies its argument for each row
	for ; len(packed) > 0; packed = packed[min(perQuery, len(packed)):] {
		err := s.each(ctx, keep, `
			WITH RECURSIVE at(n) AS (SELECT 1 UNION ALL SELECT n + 16 FROM at WHERE n + 16 < length(?2))
			SELECT key, data FROM at CROSS JOIN blobs ON kind = ?1 AND key = substr(?2, n, 16)`,
			kind, packed[:min(perQuery, len(packed))])
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// Holds reports whether any blob of a kind is stored.
func (s *Store) Holds(ctx context.Context, kind string) (found bool, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM blobs WHERE kind = ?)", kind).Scan(&found)
	return found, s.classify(err)
}

// each hands visit the two columns of every row. The driver makes new slices
// for each row, so visit may keep them.
func (s *Store) each(ctx context.Context, visit func(a, b []byte) error, query string, args ...any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	rows, err := s.db.Query(query, args...)
	if err != nil {
		return s.classify(err)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var a, b sql.RawBytes
		if err := rows.Scan(&a, &b); err != nil {
			return s.damaged(err.Error())
		}
		if err := visit(a, b); err != nil {
			return err
		}
	}
	return s.classify(rows.Err())
}

// Change is written whole or not at all.
type Change struct {
	Root  string
	Blobs []Blob
	// Record, if set, replaces the root's.
	Record *Record
	// Replace drops the root's other files.
	Replace bool
	Files   []File
	Removed []string
}

// Write commits a change.
func (s *Store) Write(c Change) error {
	return s.transact(func(run func(string, ...any)) {
		for _, b := range c.Blobs {
			run("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)", b.Kind, b.Key[:], seal(b.Key[:], b.Data))
		}
		if c.Record != nil {
			run(`INSERT INTO roots (path, embedding, ready) VALUES (?1, ?2, ?3)
				ON CONFLICT (path) DO UPDATE SET embedding = ?2, ready = ?3`,
				c.Root, c.Record.Embedding, c.Record.Ready)
		}
		if c.Replace {
			run("DELETE FROM files WHERE root = (SELECT id FROM roots WHERE path = ?)", c.Root)
		}
		for _, path := range c.Removed {
			run("DELETE FROM files WHERE root = (SELECT id FROM roots WHERE path = ?) AND path = ?", c.Root, path)
		}
		for _, f := range c.Files {
			run("INSERT OR REPLACE INTO files SELECT id, ?, ?, ? FROM roots WHERE path = ?",
				f.Path, f.Key[:], f.row(), c.Root)
		}
	})
}

// transact runs statements until one fails, and commits if none did.
func (s *Store) transact(statements func(run func(query string, args ...any))) error {
	tx, err := s.db.Begin()
	if err != nil {
		return s.classify(err)
	}
	defer func() { _ = tx.Rollback() }()
	prepared := map[string]*sql.Stmt{}
	statements(func(query string, args ...any) {
		if err == nil && prepared[query] == nil {
			prepared[query], err = tx.Prepare(query)
		}
		if err == nil {
			_, err = prepared[query].Exec(args...)
		}
	})
	if err == nil {
		err = tx.Commit()
	}
	return s.classify(err)
}

// Trim forgets roots that no longer exist, and all but the newest keep blobs
// that no file refers to. Those that stay make a return to another branch cheap.
func (s *Store) Trim(ctx context.Context, keep int) error {
	var gone []string
	err := s.each(ctx, func(path, _ []byte) error {
		if missing(string(path)) {
			gone = append(gone, string(path))
		}
		return nil
	}, "SELECT CAST(path AS BLOB), NULL FROM roots")
	if err != nil {
		return err
	}
	return s.transact(func(run func(string, ...any)) {
		for _, root := range gone {
			run("DELETE FROM files WHERE root = (SELECT id FROM roots WHERE path = ?)", root)
			run("DELETE FROM roots WHERE path = ?", root)
		}
		// A build in progress has blobs and no files yet.
		run(`DELETE FROM blobs WHERE NOT EXISTS (SELECT 1 FROM roots WHERE NOT ready) AND rowid IN (
			SELECT rowid FROM blobs WHERE key NOT IN (SELECT key FROM files)
			ORDER BY rowid DESC LIMIT -1 OFFSET ?)`, keep)
		run("PRAGMA incremental_vacuum")
	})
}

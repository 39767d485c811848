// Package store keeps what was derived from file contents, in SQLite, keyed by
// content. It is only a cache: every row is either true or fails its checksum,
// so any process may write at any time and be killed at any moment. A damaged
// database is never repaired in place; a new file takes over.
package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"codeintel/internal/model"
)

// Damaged is the code for a database that is corrupt or of another version.
const Damaged model.Code = "index_damaged"

const schema = `
CREATE TABLE IF NOT EXISTS roots (
	id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, embedding TEXT NOT NULL, ready INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS files (
	root INTEGER, path TEXT, key BLOB, row BLOB NOT NULL, PRIMARY KEY (root, path)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS blobs (kind TEXT NOT NULL, key BLOB NOT NULL, data BLOB NOT NULL, UNIQUE (kind, key));`

// Store is one database, shared by the worktrees of a repository. It is safe
// for concurrent use.
type Store struct {
	db   *sql.DB
	file string
}

// Open opens or creates the database in dir. Version names the format of the blobs.
// With a Damaged error it still returns a store, of which only Discard may be used.
func Open(ctx context.Context, dir string, version int) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, model.Problemf(model.InvalidConfig,
			"the index folder cannot be made (%v); set CODEINTEL_HOME to a writable one", err)
	}
	// Switching a new database to WAL does not wait for others as transactions do.
	opening := flock.New(filepath.Join(dir, "open.lock"))
	if _, err := opening.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	defer func() { _ = opening.Close() }()
	file := current(dir)
	if file == "" {
		created, err := os.CreateTemp(dir, "index-*.db")
		if err != nil {
			return nil, err
		}
		file, _ = created.Name(), created.Close()
	}
	s := connect(file)
	err := s.prepare(ctx, version)
	if err != nil && !model.Is(err, Damaged) {
		s.Close()
		return nil, err
	}
	return s, err
}

// Inspect reports what is recorded about a root, and creates nothing.
func Inspect(ctx context.Context, dir string, version int, root string) (Record, error) {
	file := current(dir)
	if file == "" {
		return Record{}, nil
	}
	s := connect(file)
	defer s.Close()
	if found, err := s.version(ctx, version); err != nil || found == 0 {
		return Record{}, err
	}
	return s.Record(ctx, root)
}

func current(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".db") {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

func connect(file string) *Store {
	address := url.URL{Scheme: "file", Path: file,
		RawQuery: "mode=rw&_txlock=immediate&_pragma=busy_timeout(2000)" +
			"&_pragma=synchronous(normal)&_pragma=journal_size_limit(1048576)"}
	db, _ := sql.Open("sqlite", address.String()) // fails only for an unknown driver
	db.SetMaxIdleConns(2)
	return &Store{db: db, file: file}
}

func (s *Store) version(ctx context.Context, wanted int) (found int, err error) {
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found); err != nil {
		return 0, s.classify(err)
	}
	if found != 0 && found != wanted {
		return found, model.Problemf(Damaged, "the index %s has format %d, not %d", s.file, found, wanted)
	}
	return found, nil
}

func (s *Store) prepare(ctx context.Context, version int) error {
	if found, err := s.version(ctx, version); err != nil || found != 0 {
		return err
	}
	// Nothing is in the file yet, so there is nothing to make durable.
	_, err := s.db.ExecContext(ctx, fmt.Sprintf(`
		PRAGMA synchronous=off; PRAGMA auto_vacuum=incremental; PRAGMA journal_mode=wal;
		PRAGMA synchronous=normal; BEGIN; %s PRAGMA user_version=%d; COMMIT`, schema, version))
	return s.classify(err)
}

// classify tells a busy database from a damaged one, and both from a full disk.
func (s *Store) classify(err error) error {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return err
	}
	switch failure.Code() & 0xff {
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_PROTOCOL:
		return model.Problemf(model.Busy, "another process is writing the index %s; ask again", s.file)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB, codes.SQLITE_ERROR:
		return s.damaged(err.Error())
	case codes.SQLITE_INTERRUPT:
		return context.Canceled
	}
	return model.Problemf(model.Internal,
		"the index %s cannot be used (%v); check the disk's space and permissions", s.file, err)
}

func (s *Store) damaged(why string) error {
	return model.Problemf(Damaged, "the index %s is damaged: %s", s.file, why)
}

// Gone reports whether the database was discarded or deleted since it was opened.
func (s *Store) Gone() bool {
	_, err := os.Stat(s.file)
	return err != nil
}

// Discard deletes the database. Others that have it open go on reading their
// copy, and the next Open starts one under another name.
func (s *Store) Discard() {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(s.file + suffix)
	}
	s.Close()
}

// Close releases the database.
func (s *Store) Close() { _ = s.db.Close() }

// Folder is where the database of a repository, or of a root outside any, lives.
func Folder(home, origin string) string { return filepath.Join(home, "index", shortName(origin)) }

func shortName(path string) string { return fmt.Sprintf("%.10x", sha256.Sum256([]byte(path))) }

package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 5 * time.Millisecond

func buildLock(dir, root string) string { return filepath.Join(dir, shortName(root)+".lock") }

// Claim takes the right to build a root's index, unless another holder has it.
// The system ends the claim if its holder dies.
func Claim(dir, root string) (release func(), claimed bool, err error) {
	lock := flock.New(buildLock(dir, root))
	// Claimed shares the lock for an instant, which must not look like a build.
	for range 2000 {
		claimed, err = lock.TryLock()
		if claimed || err != nil || Claimed(dir, root) {
			break
		}
		time.Sleep(lockRetry)
	}
	return func() { _ = lock.Close() }, claimed, err
}

// Claimed reports whether someone is building the root's index.
func Claimed(dir, root string) bool {
	lock := flock.New(buildLock(dir, root), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Adopt notes what dir's database describes. When that is news, it also deletes
// the databases of repositories that no longer exist.
func Adopt(dir, origin string) {
	note := filepath.Join(dir, "origin")
	if _, err := os.Stat(note); err == nil {
		return
	}
	_ = os.WriteFile(note, []byte(origin+"\n"), 0o600) // without it the folder is merely never swept
	siblings, _ := os.ReadDir(filepath.Dir(dir))
	for _, sibling := range siblings {
		other := filepath.Join(filepath.Dir(dir), sibling.Name())
		content, _ := os.ReadFile(filepath.Join(other, "origin"))
		if last := len(content) - 1; last > 0 && content[last] == '\n' && missing(string(content[:last])) {
			_ = os.RemoveAll(other)
		}
	}
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

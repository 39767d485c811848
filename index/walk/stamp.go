package walk

import (
	"time"

	"golang.org/x/sys/unix"
)

// Stamp is a file's metadata. The zero value matches no file.
type Stamp struct{ Size, Modified, Changed, Inode int64 }

// StampOf reads the metadata of path, not following a link.
func StampOf(path string) (Stamp, error) {
	var s unix.Stat_t
	if err := unix.Lstat(path, &s); err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: s.Size, Modified: s.Mtim.Nano(), Changed: s.Ctim.Nano(), Inode: int64(s.Ino)}, nil
}

// Settled reports whether any write from now on must give another stamp. Within
// one tick of the file system's clock, it need not.
func (s Stamp) Settled() bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return time.Since(time.Unix(0, s.Changed)) > tick
}

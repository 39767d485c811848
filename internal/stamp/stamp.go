// Package stamp tells from metadata alone whether a file or folder has changed.
package stamp

import (
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// Stamp is the metadata of a file or folder. The zero value stands for one that is absent.
type Stamp struct{ Size, Modified, Changed, Inode int64 }

// Of reads the metadata of path, links followed.
func Of(path string) Stamp {
	var info unix.Stat_t
	if err := unix.Stat(path, &info); err != nil {
		return Stamp{}
	}
	return From(&info)
}

// From is the stamp of metadata that has been read already.
func From(info *unix.Stat_t) Stamp {
	return Stamp{Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano(), Inode: int64(info.Ino)}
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

// OfAll sums up the stamps of several paths. It differs once one of them is written,
// replaced, created or removed.
func OfAll(paths ...string) string {
	var sum []byte
	for _, path := range paths {
		s := Of(path)
		for _, number := range []int64{s.Size, s.Modified, s.Changed, s.Inode} {
			sum = append(strconv.AppendInt(sum, number, 36), ',')
		}
	}
	return string(sum)
}

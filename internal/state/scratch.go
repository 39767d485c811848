package state

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Scratch makes a folder that lasts as long as this process, and clears away
// those of processes that died. A lock, which dies with its owner, tells them apart.
func (d Dirs) Scratch() (dir string, remove func(), err error) {
	parent, err := d.Sub("scratch")
	if err != nil {
		return "", nil, err
	}
	others, _ := os.ReadDir(parent)
	for _, other := range others {
		// A young one may not be locked yet.
		info, err := other.Info()
		if err == nil && time.Since(info.ModTime()) > time.Minute {
			removeUnowned(filepath.Join(parent, other.Name()))
		}
	}
	dir, err = os.MkdirTemp(parent, "")
	if err != nil {
		return "", nil, err
	}
	lock := ownerLock(dir)
	if err := lock.Lock(); err != nil {
		return "", nil, err
	}
	return dir, func() {
		_ = os.RemoveAll(dir)
		_ = lock.Unlock()
	}, nil
}

func ownerLock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "owner.lock")) }

func removeUnowned(dir string) {
	lock := ownerLock(dir)
	if free, _ := lock.TryLock(); free {
		_ = os.RemoveAll(dir)
		_ = lock.Unlock()
	}
}

package state

import (
	"io/fs"
	"os"
	"syscall"

	"codeintel/internal/model"
)

// checkPrivate refuses a folder in which another user could plant a config, a
// journal or a sidecar's address. Root may use a folder of any owner, as containers do.
func checkPrivate(dir string) error {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return nil //nolint:nilerr // whoever makes it reports what is wrong
	}
	me := os.Geteuid()
	switch {
	case !isOpen(info) && (me == 0 || ownerOf(info) == me || ownerOf(info) == 0):
		return nil
	case ignoresModes(dir):
		return nil
	case isOpen(info):
		return model.Problemf(model.InvalidConfig,
			"every user can write to the state folder %s; "+
				"set CODEINTEL_HOME to a private one, or check what it holds and `chmod 700` it", dir)
	}
	return model.Problemf(model.InvalidConfig,
		"the state folder %s belongs to another user; set CODEINTEL_HOME to one of your own", dir)
}

func isOpen(info fs.FileInfo) bool { return info.Mode()&0o002 != 0 }

func ownerOf(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }

// ignoresModes tells a mount, such as a Windows drive, that shows one mode or owner for every file.
func ignoresModes(dir string) bool {
	probe, err := os.CreateTemp(dir, ".probe")
	if err != nil {
		return false
	}
	info, err := probe.Stat()
	_, _ = probe.Close(), os.Remove(probe.Name())
	return err == nil && (isOpen(info) || ownerOf(info) != os.Geteuid())
}

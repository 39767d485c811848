package edits

import "golang.org/x/sys/unix"

func renameCarefully(from, to string, mode RenameMode) error {
	if mode == Exchanging {
		// In this order a watcher hears last that to has come, and not that it has gone.
		return unix.Renameat2(unix.AT_FDCWD, to, unix.AT_FDCWD, from, unix.RENAME_EXCHANGE)
	}
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

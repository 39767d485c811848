package edits

import "golang.org/x/sys/unix"

func renameCarefully(from, to string, mode RenameMode) error {
	if mode == Exchanging {
		return unix.RenamexNp(from, to, unix.RENAME_SWAP)
	}
	return unix.RenamexNp(from, to, unix.RENAME_EXCL)
}

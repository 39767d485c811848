package watch

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The file systems on which every write passes through this kernel. On any other
// (9p, FUSE, NFS, a virtual machine's shared folder), files change with no event.
var localFileSystems = []int64{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
	unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.RAMFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC,
	unix.ECRYPTFS_SUPER_MAGIC, zfsMagic,
}

const zfsMagic = 0x2fc12fc1

// lossyFileSystem says why events cannot be trusted in dir, or "". A kind other than 0 stands in for dir's own.
func lossyFileSystem(dir string, kind int64) string {
	var info unix.Statfs_t
	if kind == 0 && unix.Statfs(dir, &info) == nil {
		kind = info.Type
	}
	if kind == 0 || slices.Contains(localFileSystems, kind) {
		return ""
	}
	return fmt.Sprintf("%s is on a mount (type %#x) that can lose events", dir, kind)
}

// Allowance is how many folders the user may have watched.
func Allowance() int {
	const kernelMinimum = 8192
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	if allowance, err := strconv.Atoi(strings.TrimSpace(string(setting))); err == nil {
		return allowance
	}
	return kernelMinimum
}

// HasEvents reports whether every write in dir gives an event.
func HasEvents(dir string) bool { return lossyFileSystem(dir, 0) == "" }

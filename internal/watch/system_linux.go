package watch

import (
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// File systems whose files can change on another machine, with no event here.
var sharedFileSystems = map[int64]string{
	unix.V9FS_MAGIC: "9p", unix.FUSE_SUPER_MAGIC: "FUSE", unix.NFS_SUPER_MAGIC: "NFS",
	unix.CIFS_SUPER_MAGIC: "CIFS", unix.SMB2_SUPER_MAGIC: "SMB", unix.SMB_SUPER_MAGIC: "SMB",
	unix.CEPH_SUPER_MAGIC: "Ceph", unix.AFS_SUPER_MAGIC: "AFS",
	0x786f4256: "VirtualBox", 0x6a656a63: "Docker Desktop",
}

// lossyFileSystem says why events cannot be trusted in dir, or "".
func lossyFileSystem(dir string) string {
	var info unix.Statfs_t
	if unix.Statfs(dir, &info) == nil && sharedFileSystems[info.Type] != "" {
		return dir + " is on a " + sharedFileSystems[info.Type] + " mount, which can lose events"
	}
	return ""
}

func watchAllowance() int {
	const kernelMinimum = 8192
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	if allowance, err := strconv.Atoi(strings.TrimSpace(string(setting))); err == nil {
		return allowance
	}
	return kernelMinimum
}

func changeTime(info *syscall.Stat_t) int64 { return info.Ctim.Nano() }

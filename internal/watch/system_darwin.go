package watch

import "syscall"

// kqueue needs a descriptor for every file, and cannot be drained in order.
func lossyFileSystem(string, int64) string { return "macOS events would need a descriptor per file" }

func watchAllowance() int { return 0 }

func changeTime(info *syscall.Stat_t) int64 { return info.Ctimespec.Nano() }

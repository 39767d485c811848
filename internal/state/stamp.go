package state

import (
	"os"
	"strconv"
	"syscall"
)

// Stamp sums up the metadata of files and folders, links followed. It differs once
// one of them is written, replaced, created or removed.
func Stamp(paths ...string) string {
	var stamp []byte
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			for _, number := range []int64{info.Size(), info.ModTime().UnixNano(), int64(info.Sys().(*syscall.Stat_t).Ino)} {
				stamp = append(strconv.AppendInt(stamp, number, 36), ',')
			}
		}
		stamp = append(stamp, ';')
	}
	return string(stamp)
}

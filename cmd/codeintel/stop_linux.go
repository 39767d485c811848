package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
)

// sidecarHolding is the id of the shared sidecar that holds a lock, or 0. It asks the system,
// since the card may be gone, stale, or written in another container.
func sidecarHolding(lock string, _ int) int {
	wanted, err := os.Stat(lock)
	if err != nil {
		return 0
	}
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range processes {
		arguments, _ := os.ReadFile(dir + "/cmdline") // a process may end at any time
		if !bytes.Contains(arguments, []byte(sharedArguments)) {
			continue
		}
		descriptors, _ := os.ReadDir(dir + "/fd")
		for _, descriptor := range descriptors {
			opened, err := os.Stat(dir + "/fd/" + descriptor.Name())
			if err == nil && os.SameFile(opened, wanted) {
				pid, _ := strconv.Atoi(filepath.Base(dir))
				return pid
			}
		}
	}
	return 0
}

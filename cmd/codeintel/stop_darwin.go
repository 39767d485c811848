package main

import (
	"bytes"

	"golang.org/x/sys/unix"
)

// sidecarHolding is the id on the card if that process is a shared sidecar, or else 0.
func sidecarHolding(_ string, onCard int) int {
	arguments, err := unix.SysctlRaw("kern.procargs2", onCard)
	if err != nil || !bytes.Contains(arguments, []byte(sharedArguments)) {
		return 0
	}
	return onCard
}

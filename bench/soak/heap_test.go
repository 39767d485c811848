//go:build soak && linux

package soak

import (
	"math"
	"runtime"
	"strings"
)

func init() { runtime.MemProfileRate = 16 << 10 }

// liveHeap estimates the bytes that were in use at the last collection. Those that mirror what
// servers read outside the project are counted apart, since they come and go with each server.
func liveHeap() (own, mirrored int64) {
	var records []runtime.MemProfileRecord
	count, fits := runtime.MemProfile(nil, false)
	for !fits {
		records = make([]runtime.MemProfileRecord, 2*count)
		count, fits = runtime.MemProfile(records, false)
	}
	for _, record := range records[:count] {
		size := float64(record.InUseBytes()) / float64(max(record.InUseObjects(), 1))
		sampledShare := 1 - math.Exp(-max(size, 1)/float64(runtime.MemProfileRate))
		bytes := int64(float64(record.InUseBytes()) / sampledShare)
		if isMirroring(record.Stack()) {
			mirrored += bytes
		} else {
			own += bytes
		}
	}
	return own, mirrored
}

func isMirroring(stack []uintptr) bool {
	frames := runtime.CallersFrames(stack)
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "codeintel/internal/follow.") {
			return true
		}
	}
	return false
}

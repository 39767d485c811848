package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"codeintel/internal/safe"
)

const (
	// startPercent puts the first collection at a heap of 32 MB, in place of 4.
	startPercent = 800

	quietInterval = 5 * time.Second
	// An interval is quiet if it allocates less than quietBytes.
	quietBytes, worthFreeing = 256 << 10, 4 << 20
)

// tendMemory is for the commands that serve. It spares their start a run of small
// collections, and gives memory back when work stops, which Go alone does over minutes.
func tendMemory(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(startPercent)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
	safe.Go(func() {
		ticker := time.NewTicker(quietInterval)
		defer ticker.Stop()
		allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		var atLastTick, atLastFree uint64
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			metrics.Read(allocated)
			now := allocated[0].Value.Uint64()
			if now-atLastTick < quietBytes && now-atLastFree > worthFreeing {
				debug.FreeOSMemory()
				atLastFree = now
			}
			atLastTick = now
		}
	})
}

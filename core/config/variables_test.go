package config

import (
	"fmt"
	"testing"

	"codeintel/internal/root"
	"codeintel/internal/state"
)

func TestVariablesAreClampedOrDefaulted(t *testing.T) {
	s := ReadVariables(root.Env{
		"LAZY_INTEL_MAX_ROOTS=1000", "LAZY_INTEL_TIMEOUT_MS=5", "LAZY_INTEL_MAINTENANCE_MS=0", "LAZY_INTEL_MAX_STALE_MS=soon",
		"LAZY_INTEL_AUTO_INDEX=False", "LAZY_INTEL_AUTO_REPAIR=false",
	}, state.Dirs{})
	if got := fmt.Sprint(s.MaxRoots, s.QueryTimeout, s.AutoIndex, s.Maintenance, s.MaxStale, s.IndexTimeout, s.AutoRepair); got != "64 1s true 0s 1m0s 2m0s false" {
		t.Error(got)
	}
}

package config

import (
	"fmt"
	"testing"

	"codeintel/internal/root"
)

func TestVariablesAreClampedOrDefaulted(t *testing.T) {
	s := ReadVariables(root.Env{
		"LAZY_INTEL_TIMEOUT_MS=5", "LAZY_INTEL_MAINTENANCE_MS=0", "LAZY_INTEL_MAX_STALE_MS=soon",
		"LAZY_INTEL_AUTO_INDEX=False", "LAZY_INTEL_AUTO_REPAIR=false",
	})
	got := fmt.Sprint(s.QueryTimeout, s.AutoIndex, s.Maintenance, s.MaxStale, s.IndexTimeout, s.AutoRepair)
	if got != "1s true 0s 1m0s 2m0s false" {
		t.Error(got)
	}
}

func TestCapsAreNamesForConfigKeys(t *testing.T) {
	for variable, want := range map[string]string{
		"LOG=off":                "map[]",
		"MAX_ROOTS=1000":         "map[max_workspaces:64]",
		"SERENA_MAX_CLIENTS=3":   "map[max_servers:12]",
		"SERENA_MAX_CLIENTS=few": "map[max_servers:8]",
	} {
		if got := fmt.Sprint(Caps(root.Env{VariablePrefix + variable})); got != want {
			t.Errorf("%s gives %s, want %s", variable, got, want)
		}
	}
}

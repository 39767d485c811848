// Package samples keeps a file of each version of each stored format, in
// testdata/formats. A sample is written once, by the code of its day, and never again.
package samples

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// Each calls check for every sample whose name is pattern with a version for its *.
// If today's version has none, it saves what write returns, and fails.
func Each(
	t *testing.T,
	pattern string,
	today int,
	write func() []byte,
	check func(t *testing.T, version int, sample []byte),
) {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(source), "..", "..", "..", "testdata", "formats")
	prefix, suffix, _ := strings.Cut(pattern, "*")
	current := filepath.Join(dir, prefix+strconv.Itoa(today)+suffix)
	if _, err := os.Stat(current); err != nil {
		if err := os.WriteFile(current, write(), 0o644); err != nil {
			t.Fatal(err)
		}
		t.Errorf("%s was missing and has been written; read it, and commit it", current)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, pattern))
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			version, err := strconv.Atoi(name[len(prefix) : len(name)-len(suffix)])
			if err != nil {
				t.Fatal(err)
			}
			sample, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			check(t, version, sample)
		})
	}
}

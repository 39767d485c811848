package toolchain

import (
	"os"
	"path/filepath"
	"testing"

	"codeintel/internal/catalog"
	"codeintel/internal/testbed/samples"
)

func TestStoredReceiptsOpenWhole(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, ".codeintel-receipt.json")
	writeFile(t, filepath.Join(dir, "bin/run"), "program", 0o700)
	writeFile(t, filepath.Join(dir, "lib/data"), "data", 0o600)
	samples.Each(t, "receipt-*.json", receiptFormat, func() []byte {
		if err := writeReceipt(dir, catalog.Pin{Name: "demo", Version: "1.0.0"}); err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(path)
		return written
	}, func(t *testing.T, _ int, sample []byte) {
		writeFile(t, path, string(sample), 0o600)
		if damage := findDamage(dir); damage != "" {
			t.Error(damage)
		}
	})

	writeFile(t, path, `{"format": 99, "files": {}}`, 0o600)
	if damage := findDamage(dir); damage != "its receipt cannot be read" {
		t.Errorf("a newer receipt gave %q, so Repair would not replace the tool", damage)
	}
}

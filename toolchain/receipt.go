package toolchain

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"codeintel/internal/catalog"
)

const (
	receiptName   = ".codeintel-receipt.json"
	receiptFormat = 1
)

// receipt records a tool's files as they came out of the verified archives.
type receipt struct {
	Format  int                  `json:"format"`
	Name    string               `json:"name"`
	Version string               `json:"version"`
	Files   map[string]fileStamp `json:"files"`
}

type fileStamp struct {
	SHA256     string `json:"sha256"` // "" for anything but a readable regular file
	Executable bool   `json:"executable,omitempty"`
}

func writeReceipt(dir string, pin catalog.Pin) error {
	files, err := stampTree(dir)
	if err != nil {
		return err
	}
	content, err := json.Marshal(receipt{Format: receiptFormat, Name: pin.Name, Version: pin.Version, Files: files})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, receiptName), content, 0o644)
}

// findDamage says how a tool differs from its receipt, or returns "".
func findDamage(dir string) string {
	var recorded receipt
	content, err := os.ReadFile(filepath.Join(dir, receiptName))
	if err != nil || json.Unmarshal(content, &recorded) != nil || recorded.Format != receiptFormat {
		return "its receipt cannot be read"
	}
	found, err := stampTree(dir)
	if err != nil {
		return err.Error()
	}
	var faults []string
	for name, stamp := range recorded.Files {
		if now, present := found[name]; !present {
			faults = append(faults, name+" is missing")
		} else if now != stamp {
			faults = append(faults, name+" has changed")
		}
	}
	for name := range found {
		if _, known := recorded.Files[name]; !known {
			faults = append(faults, name+" was added")
		}
	}
	slices.Sort(faults)
	return summarize(faults)
}

func stampTree(dir string) (map[string]fileStamp, error) {
	files, buffer := map[string]fileStamp{}, make([]byte, 64<<10)
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "__pycache__": // written when a Python tool runs
			return fs.SkipDir
		case entry.IsDir() || name == receiptName:
		case entry.Type().IsRegular():
			files[name] = stampFile(filepath.Join(dir, name), buffer)
		default:
			files[name] = fileStamp{}
		}
		return nil
	})
	return files, err
}

func stampFile(path string, buffer []byte) fileStamp {
	file, err := os.Open(path)
	if err != nil {
		return fileStamp{}
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return fileStamp{}
	}
	hash := sha256.New()
	if _, err := io.CopyBuffer(hash, io.LimitReader(file, info.Size()), buffer); err != nil {
		return fileStamp{}
	}
	return fileStamp{SHA256: hex.EncodeToString(hash.Sum(nil)), Executable: info.Mode()&0o100 != 0}
}

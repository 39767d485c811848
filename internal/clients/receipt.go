package clients

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"codeintel/internal/clients/configfile"
	"codeintel/internal/state"
)

// receipt holds what cannot be told from a file once it is set up: whether it existed, and such
// things as an empty list that we have filled. Removal works without it, and with it is exact.
type receipt struct {
	Format     int      `json:"format"`
	Existed    bool     `json:"existed"`
	NewFolders []string `json:"new_folders,omitempty"`
	// Removed is the digest of the text that removal leaves. The original has Middle in
	// the place of all but the first Head and the last Tail bytes of that.
	Removed string `json:"removed"`
	Head    int    `json:"head"`
	Tail    int    `json:"tail"`
	Middle  []byte `json:"middle,omitempty"`

	path string
}

const receiptFolder, receiptFormat = "setup", 1

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// receiptName tells a file's receipt from others. Links may lead several clients to one file:
// they share its block of instructions, but each adds settings of its own.
func (f file) receiptName(target string) string {
	if f.shared {
		return target
	}
	return f.path
}

// receiptFor is empty but for its path if there is none that can be read.
func (s Setup) receiptFor(name string) receipt {
	path := filepath.Join(s.State.Home, receiptFolder, digest(name)+".json")
	var r receipt
	content, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(content, &r) != nil || r.Format != receiptFormat {
		return receipt{path: path}
	}
	r.path = path
	return r
}

// keepReceipt runs before a file is changed. An update keeps the receipt of the first setup.
func (s Setup) keepReceipt(f file, o Outcome, newFolders []string) error {
	r := s.receiptFor(f.receiptName(o.Target))
	earlier, err := f.remove(o.Before.Text)
	isUpdate := err != nil || earlier.text != o.Before.Text
	if isUpdate && r.Removed != "" {
		return nil
	}
	removed, err := f.remove(o.After.Text)
	if err != nil {
		return err
	}
	r = receipt{Format: receiptFormat, Existed: o.Before.Exists, NewFolders: newFolders, path: r.path}
	r.Removed = digest(removed.text)
	r.compare(removed.text, o.Before.Text)
	if _, err := s.State.Sub(receiptFolder); err != nil {
		return err
	}
	return state.WriteFile(r.path, []byte(encode(r)))
}

func (r *receipt) compare(removed, original string) {
	common := min(len(removed), len(original))
	for r.Head < common && removed[r.Head] == original[r.Head] {
		r.Head++
	}
	for r.Head+r.Tail < common && removed[len(removed)-1-r.Tail] == original[len(original)-1-r.Tail] {
		r.Tail++
	}
	r.Middle = []byte(original[r.Head : len(original)-r.Tail])
}

// restore gives the original if nothing else has changed the file.
func (r receipt) restore(removed string, emptied configfile.Content) configfile.Content {
	fits := r.Head >= 0 && r.Tail >= 0 && r.Head+r.Tail <= len(removed)
	if r.Removed != digest(removed) || !fits {
		if removed == "" {
			return emptied
		}
		return configfile.Content{Text: removed, Exists: true}
	}
	original := removed[:r.Head] + string(r.Middle) + removed[len(removed)-r.Tail:]
	return configfile.Content{Text: original, Exists: r.Existed}
}

// discard also removes the folders that setup made, if they are empty.
func (r receipt) discard() {
	for _, folder := range r.NewFolders {
		_ = syscall.Rmdir(folder)
	}
	_ = os.Remove(r.path) // there may be none
}

// missingFolders lists those that writing a file would make, the deepest first.
func missingFolders(path string) []string {
	var missing []string
	for folder := filepath.Dir(path); !exists(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		missing = append(missing, folder)
	}
	return missing
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

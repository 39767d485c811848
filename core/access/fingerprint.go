package access

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"codeintel/internal/text"
)

// Subject is what a grant is about.
type Subject struct {
	Root  string `json:"root"`
	Scope string `json:"scope"`
	// Inputs maps each setting and program that the user reviewed to a digest of it.
	Inputs map[string]string `json:"inputs"`
}

// Add makes a value one of the inputs.
func (s *Subject) Add(name string, value any) {
	if s.Inputs == nil {
		s.Inputs = map[string]string{}
	}
	s.Inputs[name] = digest(value)
}

// Fingerprint changes whenever the root, the scope or an input does.
func (s Subject) Fingerprint() string { return digest(s) }

func digest(value any) string {
	encoded, _ := json.Marshal(value) // decoded JSON and our own structs; map keys come out sorted
	return text.Digest(encoded)
}

func (s Subject) samePlace(other Subject) bool { return s.Root == other.Root && s.Scope == other.Scope }

func (s Subject) differences(before Subject) []string {
	var changes []string
	for name, now := range s.Inputs {
		if then, existed := before.Inputs[name]; !existed {
			changes = append(changes, name+" was added")
		} else if then != now {
			changes = append(changes, name+" changed")
		}
	}
	for name := range before.Inputs {
		if _, exists := s.Inputs[name]; !exists {
			changes = append(changes, name+" was removed")
		}
	}
	slices.Sort(changes)
	return changes
}

// Executable is a program that the config names, as it is on disk.
type Executable struct {
	Role     string `json:"role"` // the config key
	Path     string `json:"path"` // links resolved
	Size     int64  `json:"size"`
	Modified int64  `json:"mtime_ns"`
	Missing  bool   `json:"missing,omitempty"`
}

// Inspect describes each of the paths, in the order of their roles.
func Inspect(paths map[string]string) []Executable {
	found := []Executable{}
	for _, role := range slices.Sorted(maps.Keys(paths)) {
		program := Executable{Role: role, Path: paths[role], Missing: true}
		if resolved, err := filepath.EvalSymlinks(program.Path); err == nil {
			program.Path, program.Missing = resolved, false
		}
		if info, err := os.Stat(program.Path); err == nil && info.Mode().IsRegular() {
			program.Size, program.Modified = info.Size(), info.ModTime().UnixNano()
		}
		found = append(found, program)
	}
	return found
}

// Package access records what the user has allowed, and keeps secrets out of
// output. A grant holds for one fingerprint: change any input and it is gone.
package access

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"codeintel/internal/model"
	"codeintel/internal/stamp"
	"codeintel/internal/state"
	"codeintel/internal/text"
)

// Kind is one thing that can be allowed.
type Kind string

// The kinds of grant.
const (
	Semantic Kind = "semantic" // run language servers, read the project, apply edits
	Debug    Kind = "debug"    // run the project's programs
	Evaluate Kind = "evaluate" // run expressions inside a debugged program
	Project  Kind = "project"  // admit the project's own config, and analysis that runs its code
)

// Kinds lists every kind.
var Kinds = []Kind{Semantic, Debug, Evaluate, Project}

// GrantsFormat is the version of grants.json.
const GrantsFormat = 1

const maxFileBytes = 64 << 20

// grantFile is grants.json. Entries are oldest first.
type grantFile struct {
	Version int     `json:"version"`
	Grants  []grant `json:"grants"`
}

type grant struct {
	Fingerprint string `json:"fingerprint"`
	Subject
	Kinds []Kind `json:"kinds"`
}

// Grants is the store of grants, which several processes may share.
type Grants struct {
	dirs state.Dirs
	path string

	mu     sync.Mutex // guards the copy of the file
	stamp  string
	loaded grantFile
}

// OpenGrants reads nothing yet.
func OpenGrants(dirs state.Dirs) *Grants {
	return &Grants{dirs: dirs, path: filepath.Join(dirs.Home, "grants.json")}
}

func (g *Grants) loadLocked() error {
	now := stamp.OfAll(g.path)
	if now == g.stamp {
		return nil
	}
	file := grantFile{Version: GrantsFormat}
	content, err := text.ReadBytes(g.path, maxFileBytes)
	if err == nil {
		file.Version = 0
		err = json.Unmarshal(content, &file)
	}
	if file.Version > GrantsFormat || err == nil && file.Version != GrantsFormat {
		err = fmt.Errorf("its format is version %d, not %d", file.Version, GrantsFormat)
	}
	if err != nil && !model.Is(err, model.NotFound) {
		return model.Problemf(model.InvalidConfig,
			"%s cannot be used (%v); update codeintel, or remove the file and grant again", g.path, err)
	}
	g.stamp, g.loaded = now, file
	return nil
}

// Has reports whether kind is granted for exactly this subject.
func (g *Grants) Has(fingerprint string, kind Kind) (bool, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.loadLocked(); err != nil {
		return false, err
	}
	return slices.ContainsFunc(g.loaded.Grants, func(entry grant) bool {
		return entry.Fingerprint == fingerprint && slices.Contains(entry.Kinds, kind)
	}), nil
}

// Changes says how a subject differs from the last one in its place that was granted any of kinds.
func (g *Grants) Changes(subject Subject, kinds ...Kind) []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, entry := range slices.Backward(g.loaded.Grants) {
		if entry.samePlace(subject) &&
			slices.ContainsFunc(entry.Kinds, func(k Kind) bool { return slices.Contains(kinds, k) }) {
			return subject.differences(entry.Subject)
		}
	}
	return nil
}

// Set grants or revokes. Revoking reaches every fingerprint of the same root and
// scope, so that going back to earlier settings revives nothing.
func (g *Grants) Set(subject Subject, kind Kind, enabled bool) error {
	if _, err := g.dirs.Sub(); err != nil {
		return err
	}
	lock := flock.New(g.path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking %s: %w", g.path, err)
	}
	defer func() { _ = lock.Unlock() }()
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.loadLocked(); err != nil {
		return err
	}

	next := grantFile{Version: GrantsFormat}
	granted := grant{Fingerprint: subject.Fingerprint(), Subject: subject, Kinds: []Kind{kind}}
	for _, entry := range g.loaded.Grants {
		others := slices.DeleteFunc(slices.Clone(entry.Kinds), func(k Kind) bool { return k == kind })
		switch {
		case enabled && entry.Fingerprint == granted.Fingerprint:
			granted.Kinds = append(others, kind)
			continue
		case !enabled && entry.samePlace(subject):
			entry.Kinds = others
		}
		if len(entry.Kinds) > 0 {
			next.Grants = append(next.Grants, entry)
		}
	}
	if enabled {
		next.Grants = append(next.Grants, granted)
	}
	content, err := json.MarshalIndent(next, "", "  ")
	if err != nil {
		return err
	}
	g.stamp = ""
	return state.WriteFile(g.path, append(content, '\n'))
}

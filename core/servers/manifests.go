package servers

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
)

// manifests digests the files that configure a language in a checkout. Servers
// reload those late or never, so a change of content restarts them.
type manifests struct {
	mu      sync.Mutex
	digests map[[2]string]manifestDigest // by language and checkout
}

type manifestDigest struct {
	seq project.Seq
	sum string
}

func (m *manifests) digest(view *project.View, language catalog.Language, checkout string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := [2]string{language.Name, checkout}
	known, seen := m.digests[key]
	changes, end, reachesBack := view.Since(known.seq)
	if !seen || !reachesBack ||
		slices.ContainsFunc(changes, func(c model.Change) bool { return language.Configures(c.Path) }) {
		hash := sha256.New()
		for _, path := range view.Manifests(language, checkout) {
			content, _ := view.Bytes(path, text.MaxFileBytes) // an unreadable one counts as empty
			_, _ = fmt.Fprintf(hash, "%s\x00%d\x00%s", path, len(content), content)
		}
		known.sum = hex.EncodeToString(hash.Sum(nil))
	}
	if m.digests == nil {
		m.digests = map[[2]string]manifestDigest{}
	}
	m.digests[key] = manifestDigest{end, known.sum}
	return known.sum
}

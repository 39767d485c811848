package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/internal/watch"
)

// manifests digests the files that configure a language in a checkout. Servers
// reload those late or never, so a change of content restarts them.
type manifests struct {
	mu      sync.Mutex
	digests map[[2]string]manifestDigest // by language and checkout
}

type manifestDigest struct {
	seq watch.Seq
	sum string
}

func (m *manifests) digest(w *Workspace, language catalog.Language, checkout string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := [2]string{language.Name, checkout}
	known, seen := m.digests[key]
	changes, end, reachesBack := w.Watcher.Since(known.seq)
	if !seen || !reachesBack || slices.ContainsFunc(changes, func(c model.Change) bool { return language.Configures(c.Path) }) {
		hash := sha256.New()
		for _, path := range w.manifestsOf(language, checkout) {
			content, _ := text.ReadBytes(path, text.MaxFileBytes) // an unreadable one counts as empty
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

// manifestsOf leaves out other checkouts, and those in ignored folders, which builds write.
func (w *Workspace) manifestsOf(language catalog.Language, checkout string) []string {
	inCheckout, rules := w.InCheckout(checkout), w.ignoreRules()
	return w.Watcher.Files(w.Root.String(), func(path string) bool {
		dir := filepath.Dir(path)
		return language.Configures(path) && (root.Under(dir, checkout) || inCheckout(path) && !rules.Ignored(dir, true))
	})
}

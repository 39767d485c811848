package vcs

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/internal/vcs/ignore"
)

// Moves follows HEAD of checkouts, to tell what git wrote from what was edited.
type Moves struct {
	root root.Root
	mu   sync.Mutex
	read map[string]int // how much of each checkout's reflog
}

// NewMoves follows nothing yet.
func NewMoves(r root.Root) *Moves { return &Moves{root: r, read: map[string]int{}} }

func reflog(checkout string) []byte {
	found := ignore.CheckoutAround(checkout)
	if found == nil {
		return nil
	}
	log, _ := os.ReadFile(filepath.Join(found.GitDir, "logs", "HEAD"))
	return log
}

// Follow notes a checkout's moves from now on.
func (m *Moves) Follow(_ context.Context, checkout string, _ root.Env) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.read[checkout] = len(reflog(checkout))
}

// Recent returns a test for content (nil: deleted) that a move since the last call put there.
func (m *Moves) Recent(ctx context.Context, env root.Env) func(path string, content *text.Text) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	var steps [][2]map[string]string
	for checkout, read := range m.read {
		log := reflog(checkout)
		m.read[checkout] = len(log)
		for line := range strings.Lines(string(log[min(read, len(log)):])) {
			header, action, _ := strings.Cut(line, "\t")
			ids := strings.Fields(header)
			if len(ids) < 2 || strings.HasPrefix(action, "commit") && !strings.HasPrefix(action, "commit (merge)") {
				continue
			}
			if repo, err := Open(m.root, checkout, env); err == nil {
				from, _ := repo.Tree(ctx, ids[0])
				to, _ := repo.Tree(ctx, ids[1])
				steps = append(steps, [2]map[string]string{from, to})
			}
		}
	}
	return func(path string, content *text.Text) bool {
		for _, step := range steps {
			id := step[1][path]
			if id != step[0][path] && (content == nil && id == "" || content != nil && Matches([]byte(content.String()), id)) {
				return true
			}
		}
		return false
	}
}

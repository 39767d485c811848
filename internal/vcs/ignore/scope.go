package ignore

import (
	"path/filepath"
	"strings"
	"sync"

	"codeintel/internal/root"
)

// Scope decides about the entries of one folder.
type Scope struct {
	// Checkout is the nearest one, or nil.
	Checkout *Checkout
	rules    *Rules
	ignored  bool // the folder is, and only what git tracks in it counts
}

// Above is the scope around a root. A checkout above lends its rules unless it ignores the root.
func Above(r root.Root, env root.Env) Scope {
	checkout := CheckoutAround(filepath.Dir(r.String()))
	if checkout == nil {
		return Scope{}
	}
	rules, dir := checkout.Rules(env), checkout.Dir
	for name := range strings.SplitSeq(root.Root(dir).Rel(r.String()), "/") {
		rules = rules.AddFile(dir, filepath.Join(dir, ".gitignore"))
		dir = filepath.Join(dir, name)
		if rules.Ignores(dir, true) {
			return Scope{}
		}
	}
	return Scope{Checkout: checkout, rules: rules}
}

// Judge reports whether git ignores an entry, and gives the scope to Enter it with.
func (s Scope) Judge(path string, isFolder bool) (next Scope, ignored bool) {
	s.ignored = s.ignored || s.rules.Ignores(path, isFolder)
	return s, s.ignored && !s.Checkout.Tracks(path, isFolder)
}

// Enter is the scope inside dir. A nested checkout starts afresh. MayHold spares
// a look for what a listing of dir has ruled out.
func (s Scope) Enter(dir string, env root.Env, mayHold func(name string) bool) Scope {
	if mayHold(".git") {
		if checkout := CheckoutAt(dir); checkout != nil {
			s = Scope{Checkout: checkout, rules: checkout.Rules(env)}
		}
	}
	if mayHold(".gitignore") {
		s.rules = s.rules.AddFile(dir, filepath.Join(dir, ".gitignore"))
	}
	return s
}

// Matcher answers for any path under a root. It reads each folder's rules once,
// so make a new one after they change. It is safe for concurrent use.
type Matcher struct {
	root    root.Root
	env     root.Env
	mu      sync.Mutex
	folders map[string]*Scope // nil for an ignored folder
}

// New reads nothing yet.
func New(r root.Root, env root.Env) *Matcher {
	return &Matcher{root: r, env: env, folders: map[string]*Scope{}}
}

// Ignored reports whether git ignores an absolute path, or a folder above it.
func (m *Matcher) Ignored(path string, isFolder bool) bool {
	if path == m.root.String() || !m.root.Contains(path) {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	_, ignored := m.judge(path, isFolder)
	return ignored
}

func (m *Matcher) judge(path string, isFolder bool) (Scope, bool) {
	if path == m.root.String() {
		return Above(m.root, m.env), false
	}
	dir := filepath.Dir(path)
	scope, known := m.folders[dir]
	if !known {
		outer, ignored := m.judge(dir, true)
		if !ignored {
			scope = new(outer.Enter(dir, m.env, func(string) bool { return true }))
		}
		m.folders[dir] = scope
	}
	if scope == nil {
		return Scope{}, true
	}
	return scope.Judge(path, isFolder)
}

// Package mirror lays out a copy of part of a checkout so that every path in it means what it
// meant in the original: one that stays inside leads to the copy, and one that leaves it leads
// to the real thing. It writes only into the copy.
package mirror

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/root"
)

// Mirror is a checkout and its copy. The zero value leaves every path as it is.
type Mirror struct{ Real, Copy string }

// New makes an empty copy of a checkout under dir, among links to all that lies beside and above it.
func New(dir, checkout string) (Mirror, error) {
	m := Mirror{Real: checkout, Copy: filepath.Join(dir, checkout)}
	if err := os.MkdirAll(m.Copy, 0o700); err != nil {
		return m, err
	}
	for above := checkout; above != "/"; {
		above = filepath.Dir(above)
		entries, _ := os.ReadDir(above) // what cannot be listed shows as missing
		for _, entry := range entries {
			path := filepath.Join(above, entry.Name())
			_ = os.Symlink(path, filepath.Join(dir, path)) // the folder that leads to the copy is there already
		}
	}
	return m, nil
}

// Inside is where the copy has a file of the checkout. Other paths stay as they are.
func (m Mirror) Inside(path string) string { return rebase(path, m.Real, m.Copy) }

// Outside undoes Inside.
func (m Mirror) Outside(path string) string {
	// The copy's path ends in the real one, so what was reached through a link above it has that form too.
	return rebase(rebase(path, m.Copy, m.Real), strings.TrimSuffix(m.Copy, m.Real), "")
}

func rebase(path, from, to string) string {
	if from == "" || !root.Under(from, path) {
		return path
	}
	return to + strings.TrimPrefix(path, from)
}

// Repoint makes the absolute paths in the text of a settings file lead into the copy.
func (m Mirror) Repoint(content string) string {
	var pairs []string
	for _, before := range []string{`"`, "'", " ", "=", ":", "\n", ">", "-I", "-isystem", "-iquote"} {
		for _, after := range []string{"/", `"`, "'", " ", "\n", "<"} {
			pairs = append(pairs, before+m.Real+after, before+m.Copy+after)
		}
	}
	repointed := strings.NewReplacer(pairs...).Replace("\n" + content + "\n")
	return repointed[1 : len(repointed)-1]
}

// CopySettings copies a folder of settings files from outside the checkout, with their paths leading into the copy.
func (m Mirror) CopySettings(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := to + strings.TrimPrefix(path, from)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(target, []byte(m.Repoint(string(content))), 0o600)
	})
}

// Restore gives the paths in a message as they would be without the copy.
func (m Mirror) Restore(message string) string {
	if m.Copy == "" {
		return message
	}
	return strings.ReplaceAll(message, strings.TrimSuffix(m.Copy, m.Real), "")
}

// Folder makes a folder of the checkout in the copy.
func (m Mirror) Folder(path string) error { return os.MkdirAll(m.Inside(path), 0o700) }

// Write puts a file of the checkout into the copy.
func (m Mirror) Write(path string, content []byte) error {
	if err := m.Folder(filepath.Dir(path)); err != nil {
		return err
	}
	return os.WriteFile(m.Inside(path), content, 0o600)
}

// Link repeats a link of the checkout. Make links after the last Folder or Write, which would follow them.
// One that cannot be made shows as missing.
func (m Mirror) Link(path, target string) {
	_ = os.Symlink(m.Inside(target), m.Inside(path))
}

// packageDepth is how deep in a folder of dependencies a package can lie, as in @scope/name.
const packageDepth = 2

// Lend links to a folder of installed dependencies. Those that are links to the checkout's own
// source, as isSource tells, lead to the copy.
func (m Mirror) Lend(folder string, isSource func(path string) bool) {
	m.lend(folder, isSource, packageDepth)
}

func (m Mirror) lend(path string, isSource func(string) bool, depth int) {
	switch target := m.sourceBehind(path, isSource); {
	case target != "":
		m.Link(path, target)
	case m.leadsToSource(path, isSource, depth) && os.Mkdir(m.Inside(path), 0o700) == nil:
		for _, entry := range entriesOf(path) {
			m.lend(entry, isSource, depth-1)
		}
	default:
		_ = os.Symlink(path, m.Inside(path)) // if not, imports show as missing
	}
}

func (m Mirror) sourceBehind(path string, isSource func(string) bool) string {
	if _, err := os.Readlink(path); err != nil {
		return ""
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil || !root.Under(m.Real, target) || !isSource(target) {
		return ""
	}
	return target
}

func (m Mirror) leadsToSource(folder string, isSource func(string) bool, depth int) bool {
	isScope := strings.HasPrefix(filepath.Base(folder), "@")
	if depth == 0 || depth < packageDepth && !isScope {
		return false
	}
	for _, entry := range entriesOf(folder) {
		if m.sourceBehind(entry, isSource) != "" || m.leadsToSource(entry, isSource, depth-1) {
			return true
		}
	}
	return false
}

func entriesOf(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // a file has none
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}

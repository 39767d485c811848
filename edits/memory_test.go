package edits

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"
)

// memory is a file system that knows what has been synced, and can fail on cue.
type memory struct {
	live, durable map[string]*inode
	tied          [][2]string // folders with an unsynced rename between them, which persists whole
	locks         map[string]bool
	clock         time.Time

	// before runs ahead of each operation; an error from it is the operation's result.
	before func(operation, path string) error
}

type inode struct {
	folder       bool
	data, synced []byte
	attributes   Attributes
	modified     time.Time
}

var errInjected = errors.New("injected fault")

func newMemory(files map[string]string) *memory {
	m := &memory{live: map[string]*inode{"/": {folder: true}}, locks: map[string]bool{}, clock: time.Now()}
	for path, content := range files {
		m.put(path, content)
	}
	m.durable = maps.Clone(m.live)
	return m
}

// put is another writer's durable save.
func (m *memory) put(path, content string) {
	for dir := filepath.Dir(path); m.live[dir] == nil; dir = filepath.Dir(dir) {
		m.live[dir] = &inode{folder: true}
	}
	if m.live[path] == nil {
		m.live[path] = &inode{attributes: Attributes{Mode: 0o750, UID: 7, GID: 8}}
	}
	m.live[path].data, m.live[path].synced = []byte(content), []byte(content)
	if m.durable != nil {
		m.durable[path] = m.live[path]
	}
}

func (m *memory) link(from, to string) {
	m.live[from].attributes.InPlace = true
	m.live[to], m.durable[to] = m.live[from], m.live[from]
}

// restart ends the process. With power lost, unsynced bytes go, and so do unsynced
// names unless survives says otherwise.
func (m *memory) restart(powerLost bool, survives func(path string) bool) {
	m.before = nil
	clear(m.locks)
	if !powerLost {
		return
	}
	maps.DeleteFunc(m.durable, func(path string, _ *inode) bool { return survives(path) })
	for path, node := range m.live {
		if survives(path) {
			m.durable[path] = node
		}
	}
	for _, path := range slices.Sorted(maps.Keys(m.durable)) {
		if node := m.durable[path]; m.durable[filepath.Dir(path)] == nil {
			delete(m.durable, path)
		} else {
			node.data = node.synced
		}
	}
	m.live, m.tied = maps.Clone(m.durable), nil
}

func (m *memory) step(operation, path string) error {
	if m.before == nil {
		return nil
	}
	return m.before(operation, path)
}

func (m *memory) find(operation, path string) (*inode, error) {
	if err := m.step(operation, path); err != nil {
		return nil, err
	}
	if m.live[path] == nil {
		return nil, fs.ErrNotExist
	}
	return m.live[path], nil
}

func (m *memory) add(operation, path string, node *inode) error {
	switch err := m.step(operation, path); {
	case err != nil:
		return err
	case m.live[path] != nil:
		return fs.ErrExist
	case m.live[filepath.Dir(path)] == nil:
		return fs.ErrNotExist
	}
	m.clock = m.clock.Add(time.Millisecond)
	node.modified, m.live[path] = m.clock, node
	return nil
}

func (m *memory) Read(path string, limit int) ([]byte, Attributes, error) {
	node, err := m.find("read", path)
	if err != nil {
		return nil, Attributes{}, err
	}
	if node.folder {
		return nil, Attributes{}, errNotPlain
	}
	if len(node.data) > limit {
		return nil, Attributes{}, errTooLarge
	}
	return slices.Clone(node.data), node.attributes, nil
}

func (m *memory) Exists(path string) (bool, error) {
	node, err := m.find("exists", path)
	return node != nil, ignoreAbsent(err)
}

func (m *memory) Create(path string, content []byte, like *Attributes) error {
	node := &inode{data: content[:len(content)/2]}
	if like != nil {
		node.attributes = *like
	}
	if err := m.add("create", path, node); err != nil {
		return err
	}
	if err := m.step("finish create", path); err != nil {
		return err
	}
	node.data = content
	return nil
}

func (m *memory) Overwrite(path string, content []byte) error {
	node, err := m.find("overwrite", path)
	if err != nil {
		return err
	}
	half := len(content) / 2
	node.data = slices.Concat(content[:half], node.data[min(half, len(node.data)):])
	if err := m.step("finish overwrite", path); err != nil {
		return err
	}
	node.data = content
	return nil
}

func (m *memory) Rename(from, to string, mode RenameMode) error {
	node, err := m.find("rename", from)
	if err != nil {
		return err
	}
	switch {
	case m.live[filepath.Dir(to)] == nil, mode == Exchanging && m.live[to] == nil:
		return fs.ErrNotExist
	case mode == OnlyIfFree && m.live[to] != nil:
		return fs.ErrExist
	case mode == Exchanging:
		m.live[from] = m.live[to]
	default:
		delete(m.live, from)
	}
	m.live[to] = node
	m.tied = append(m.tied, [2]string{filepath.Dir(from), filepath.Dir(to)})
	return nil
}

func (m *memory) Remove(path string) error {
	_, err := m.find("remove", path)
	if err == nil {
		delete(m.live, path)
	}
	return err
}

func (m *memory) Mkdir(path string, _ fs.FileMode) error {
	return m.add("mkdir", path, &inode{folder: true})
}

func (m *memory) Sync(path string) error {
	node, err := m.find("sync", path)
	if err != nil {
		return err
	}
	node.synced = node.data
	m.syncNames(path)
	return nil
}

func (m *memory) syncNames(dir string) {
	maps.DeleteFunc(m.durable, func(path string, _ *inode) bool { return path != dir && filepath.Dir(path) == dir })
	for path, node := range m.live {
		if filepath.Dir(path) == dir {
			m.durable[path] = node
		}
	}
	for {
		i := slices.IndexFunc(m.tied, func(pair [2]string) bool { return pair[0] == dir || pair[1] == dir })
		if i < 0 {
			return
		}
		pair := m.tied[i]
		m.tied = slices.Delete(m.tied, i, i+1)
		for _, tied := range pair {
			m.syncNames(tied)
			// As in a journalling file system, a rename persists after the folders that it needs.
			for ; m.durable[tied] == nil && m.live[tied] != nil; tied = filepath.Dir(tied) {
				m.durable[tied] = m.live[tied]
			}
		}
	}
}

func (m *memory) List(dir string) ([]Entry, error) {
	if _, err := m.find("list", dir); err != nil {
		return nil, err
	}
	var entries []Entry
	for _, path := range slices.Sorted(maps.Keys(m.live)) {
		if node := m.live[path]; path != dir && filepath.Dir(path) == dir {
			entries = append(entries, Entry{filepath.Base(path), int64(len(node.data)), node.modified})
		}
	}
	return entries, nil
}

func (m *memory) TryLock(path string) (func(), error) {
	if err := m.step("lock", path); err != nil {
		return nil, err
	}
	if m.locks[path] {
		return nil, errLocked
	}
	m.locks[path] = true
	return func() { delete(m.locks, path) }, nil
}

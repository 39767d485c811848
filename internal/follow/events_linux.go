package follow

import (
	"bytes"
	"encoding/binary"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"codeintel/internal/watch"
)

const (
	watchMask = unix.IN_ONLYDIR | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MODIFY | unix.IN_ATTRIB |
		unix.IN_CLOSE_WRITE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	// inboxLimit bounds the paths kept for one tree; past it, the tree is scanned.
	inboxLimit = 50_000
)

// events is inotify, read only on demand: the kernel queues a write's event before
// the write returns, so one read that finds nothing proves that nothing has changed.
// fsnotify reads on a goroutine, and cannot say when it has caught up.
type events struct {
	mu        sync.Mutex
	fd        int                           // open while listeners is not nil
	listeners map[watchID]map[listener]bool // one folder can have several paths
	buffer    [16 << 10]byte
}

type listener struct {
	dir   string
	inbox *inbox
}

// maxWatches is a quarter of the user's allowance.
var maxWatches = sync.OnceValue(func() int { return watch.Allowance() / 4 })

// renew watches the folder that is now at dir, in place of the one that was.
func (e *events) renew(old watchID, dir string, in *inbox) watchID {
	local := watch.HasEvents(dir)
	e.mu.Lock()
	defer e.mu.Unlock()
	id := noWatch
	if local {
		id = e.addLocked(listener{dir, in})
	}
	if id != old {
		e.removeLocked(old, listener{dir, in})
	}
	return id
}

func (e *events) addLocked(who listener) watchID {
	if e.listeners == nil {
		fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
		if err != nil {
			return noWatch
		}
		e.fd = fd
		e.listeners = map[watchID]map[listener]bool{}
	}
	number, err := unix.InotifyAddWatch(e.fd, who.dir, watchMask)
	if err != nil {
		return noWatch
	}
	id := watchID(number)
	if e.listeners[id] == nil {
		if len(e.listeners) >= maxWatches() {
			_, _ = unix.InotifyRmWatch(e.fd, uint32(id))
			return noWatch
		}
		e.listeners[id] = map[listener]bool{}
	}
	e.listeners[id][who] = true
	return id
}

func (e *events) release(id watchID, dir string, in *inbox) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.removeLocked(id, listener{dir, in})
}

func (e *events) removeLocked(id watchID, who listener) {
	delete(e.listeners[id], who)
	if id != noWatch && len(e.listeners[id]) == 0 {
		delete(e.listeners, id)
		_, _ = unix.InotifyRmWatch(e.fd, uint32(id)) // the system may have dropped it already
	}
	if e.listeners != nil && len(e.listeners) == 0 {
		_ = unix.Close(e.fd)
		e.listeners = nil
	}
}

// drain hands every queued event to those who listen for it.
func (e *events) drain() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for e.listeners != nil {
		size, err := unix.Read(e.fd, e.buffer[:])
		if err != nil {
			return // the queue is empty
		}
		for rest := e.buffer[:size]; len(rest) > 0; {
			var header unix.InotifyEvent
			start, _ := binary.Decode(rest, binary.NativeEndian, &header) // the kernel sends whole events
			end := start + int(header.Len)
			e.deliverLocked(header, string(bytes.TrimRight(rest[start:end], "\x00")))
			rest = rest[end:]
		}
	}
}

func (e *events) deliverLocked(event unix.InotifyEvent, name string) {
	const folderTouched = unix.IN_ATTRIB | unix.IN_ISDIR
	switch {
	case event.Mask&unix.IN_Q_OVERFLOW != 0:
		for _, listeners := range e.listeners {
			for who := range listeners {
				who.inbox.overflow = true
			}
		}
	case event.Mask&folderTouched == folderTouched: // it would have all below it scanned for nothing
	default:
		for who := range e.listeners[watchID(event.Wd)] {
			who.inbox.add(filepath.Join(who.dir, name))
		}
	}
}

func (in *inbox) add(path string) {
	switch {
	case len(in.paths) >= inboxLimit:
		in.overflow = true
	case in.paths == nil:
		in.paths = map[string]bool{path: true}
	default:
		in.paths[path] = true
	}
}

// take empties an inbox. Parents come first.
func (e *events) take(in *inbox) (paths []string, overflow bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	paths = slices.Sorted(maps.Keys(in.paths))
	overflow = in.overflow
	*in = inbox{}
	return paths, overflow
}

//go:build soak && linux

package soak

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"codeintel/edits"
	"codeintel/internal/root"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

// diskFault strikes one project's edit, after some of its writes.
type diskFault struct {
	after   int
	lasting bool // every later write fails too
	// save, if set, stands in for the failure: the user saves these files at that moment.
	save  func() files
	saved files
}

type watchFault int

const (
	watchRefused watchFault = iota + 1
	watchDeaf               // accepted, but it reports nothing
)

// faults is the host's disk and its way to the system's watches.
type faults struct {
	edits.Disk
	projects []*project

	mu      sync.Mutex // guards the rest, and each armed fault
	disks   map[*project]*diskFault
	watches map[*project]watchFault
}

func injectFaults(r *run) *faults {
	f := &faults{projects: r.projects, disks: map[*project]*diskFault{}, watches: map[*project]watchFault{}}
	r.host.Faults.Files, r.host.Faults.Watch.AddWatch = f, f.addWatch
	return f
}

// owner is the project of a file, or of a journal, whose name starts with its root's digest.
func (f *faults) owner(path string) *project {
	for _, p := range f.projects {
		if root.Under(p.dir, path) || strings.HasPrefix(filepath.Base(path), text.Digest([]byte(p.dir))[:16]) {
			return p
		}
	}
	return nil
}

func (f *faults) arm(p *project, fault *diskFault) (lift func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.disks[p] = fault
	return func() { f.arm(p, nil) }
}

func (f *faults) strike(path string) error {
	p := f.owner(path)
	f.mu.Lock()
	defer f.mu.Unlock()
	fault := f.disks[p]
	if fault == nil {
		return nil
	}
	fault.after--
	if fault.after >= 0 || fault.after < -1 && !fault.lasting {
		return nil
	}
	if fault.save == nil {
		return &fs.PathError{Op: "write", Path: path, Err: syscall.ENOSPC}
	}
	fault.saved = fault.save()
	var err error
	for name, content := range fault.saved {
		p.expect(files{name: ""}, fault.saved)
		err = errors.Join(err, os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o644))
	}
	return err
}

// unless makes a write, if no fault strikes it.
func (f *faults) unless(path string, write func(string) error) error {
	if err := f.strike(path); err != nil {
		return err
	}
	return write(path)
}

// Create leaves half of the file behind when it fails.
func (f *faults) Create(path string, content []byte, like *edits.Attributes) error {
	if err := f.strike(path); err != nil {
		_ = f.Disk.Create(path, content[:len(content)/2], like)
		return err
	}
	return f.Disk.Create(path, content, like)
}

func (f *faults) Rename(from, to string, mode edits.RenameMode) error {
	return f.unless(from, func(from string) error { return f.Disk.Rename(from, to, mode) })
}

func (f *faults) Remove(path string) error { return f.unless(path, f.Disk.Remove) }
func (f *faults) Sync(path string) error   { return f.unless(path, f.Disk.Sync) }

func (f *faults) addWatch(dir string, add func(string) error) error {
	f.mu.Lock()
	fault := f.watches[f.owner(dir)]
	f.mu.Unlock()
	switch fault {
	case watchRefused:
		return syscall.ENOSPC
	case watchDeaf:
		return nil
	}
	return add(dir)
}

func (f *faults) setWatches(p *project, fault watchFault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watches[p] = fault
}

// closeProject deletes both agents' contexts, even in the middle of the other's call.
// The next call has a new watcher.
func (a *agent) closeProject() {
	ctx, cancel := context.WithTimeout(context.Background(), testbed.Patience)
	defer cancel()
	for _, c := range a.host.Contexts() {
		if c.Root.String() == a.project.dir {
			if err := a.client.Do(ctx, "DELETE", "/v1/contexts/"+c.ID, nil, nil); err != nil {
				a.t.Fatalf("no answer to deleting a context: %v\n%s", err, goroutines())
			}
		}
	}
	a.remote = nil
}

// withWatches runs a move while the project's new watches have a fault, and wants status to name the cause.
func (a *agent) withWatches(fault watchFault, says string, move func()) error {
	p := a.project
	p.signalling.Lock()
	defer p.signalling.Unlock()
	a.faults.setWatches(p, fault)
	defer a.faults.setWatches(p, 0)
	move()
	for range 3 {
		a.insist("an edit after a fault of the watcher", a.edit)
	}
	s, err := a.askStatus()
	if err == nil && (!strings.Contains(s.Monitor.Reason, says) || (s.Monitor.Mode == "events") != (fault == 0)) {
		a.closeProject() // it had given up on events before, or the other agent kept it open
		return a.notYet("the watcher's state", s.Monitor)
	}
	return err
}

func (a *agent) reopen() error { return a.withWatches(0, "", a.closeProject) }

func (a *agent) reopenDeaf() error { return a.withWatches(watchDeaf, "no event came", a.closeProject) }

// refuseWatch has a working watcher run out of watches at a new folder.
func (a *agent) refuseWatch() error {
	return a.withWatches(watchRefused, "refused another watch", func() {
		dir := filepath.Join(a.project.dir, a.project.newName())
		testbed.Must(a.t, os.Mkdir(dir, 0o755))
		a.insist("a verdict with a new folder", a.checkAny)
		a.project.writing.Lock() // not while the tree is being compared
		defer a.project.writing.Unlock()
		testbed.Must(a.t, os.Remove(dir))
	})
}

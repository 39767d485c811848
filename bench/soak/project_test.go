//go:build soak && linux

package soak

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"codeintel/internal/testbed"
)

// project is one root, and our own record of what is in it.
type project struct {
	language
	number int
	dir    string
	serial atomic.Int64

	// writing is held by whoever changes the files, or has the product change them. It guards otherBranch.
	writing     sync.Mutex
	otherBranch files
	// signalling is held by whoever kills or stops one of the project's servers.
	signalling sync.Mutex

	mu      sync.Mutex // guards the rest
	settled files
	latest  string  // the function that the library last declared
	passing []files // what a write under way may leave in a file for a moment
	windows map[*window]bool
}

// window holds every text that each file may have had during one call. An absent file counts as empty.
type window struct{ texts map[string][]string }

// newProject makes a checkout with two branches. Odd projects are TypeScript, and two of those use version 7.
func newProject(t *testing.T, number int) *project {
	p := &project{language: python, number: number, dir: testbed.Dir(t), windows: map[*window]bool{}}
	if number%2 == 1 {
		p.language = typescript
	}
	disk := p.on(t)
	disk.Git("init", "-q")
	disk.Git("config", "maintenance.auto", "false") // its daemon would count as a leak
	lay := func(users ...string) files {
		laid, s := files{p.job: p.jobProgram}, source{function: p.newName(), arity: 1}
		maps.Copy(laid, p.settings)
		maps.Copy(laid, p.suite)
		if number%4 == 3 {
			laid["node_modules/typescript/package.json"] = `{"version": "7.0.0"}`
		}
		for _, name := range append(users, "lib") {
			laid[name+p.extension] = p.text(name+p.extension, s)
		}
		for name, text := range laid {
			disk.Write(name, text)
		}
		disk.Commit()
		return laid
	}
	p.otherBranch = lay("one/a", "one/b")
	disk.Git("checkout", "-q", "-b", "other")
	p.settle(lay("one/a", "one/b", "two/c"))
	return p
}

func (p *project) on(t *testing.T) *testbed.Project { return &testbed.Project{T: t, Dir: p.dir} }

func (p *project) newName() string { return fmt.Sprintf("fn_%06d", p.serial.Add(1)) }

// users are the files that import the library on both branches.
func (p *project) users() []string { return []string{"one/a" + p.extension, "one/b" + p.extension} }

func (p *project) now() files {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.settled)
}

// expect announces texts before they can reach the disk. The caller holds writing, and must settle.
func (p *project) expect(passing ...files) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.passing = append(p.passing, passing...)
	for w := range p.windows {
		w.add(passing...)
	}
}

func (p *project) settle(now files) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.settled, p.passing = now, nil
	if declared, _ := functionOf(now[p.library()]); declared != "" {
		p.latest = declared
	}
}

// function is the library's function, which an edit may have moved or inlined for a moment.
func (p *project) function() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest
}

// during runs a call, and returns the texts that an answer to it may be about.
func (p *project) during(call func() error) (*window, error) {
	w := &window{texts: map[string][]string{}}
	p.mu.Lock()
	w.add(p.settled)
	w.add(p.passing...)
	p.windows[w] = true
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.windows, w)
	}()
	return w, call()
}

func (w *window) add(states ...files) {
	for _, state := range states {
		for name, text := range state {
			if !slices.Contains(w.texts[name], text) {
				w.texts[name] = append(w.texts[name], text)
			}
		}
	}
}

// still returns the files if none of them changed during the call.
func (w *window) still() (files, bool) {
	state := files{}
	for name, texts := range w.texts {
		if len(texts) > 1 {
			return nil, false
		}
		state[name] = texts[0]
	}
	return state, true
}

func (p *project) readDisk(t *testing.T) files {
	found := files{}
	testbed.Must(t, fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git":
			return filepath.SkipDir
		case !entry.IsDir():
			found[name] = p.on(t).Read(name)
		}
		return nil
	}))
	return found
}

// wantDisk holds the tree to our record: no byte lost, and no file added. The caller holds writing.
func (p *project) wantDisk(t *testing.T, after string) {
	t.Helper()
	if want, found := p.now(), p.readDisk(t); !maps.Equal(want, found) {
		t.Fatalf("lost bytes after %s:\n%s", after, differences(want, found))
	}
}

//go:build soak && linux

package soak

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"codeintel/core/feedback"
	"codeintel/internal/testbed"
)

// lay makes the tree hold these files and no others. The caller holds writing.
func (a *agent) lay(next files) {
	p := a.project
	p.wantDisk(a.t, "calls that write nothing")
	before := p.now()
	p.expect(unmatched(before, next), next)
	for _, name := range slices.Sorted(maps.Keys(next)) {
		if next[name] != before[name] {
			a.put(name, next[name])
		}
	}
	for name := range before {
		if _, stays := next[name]; !stays {
			path := filepath.Join(p.dir, name)
			testbed.Must(a.t, os.Remove(path))
			_ = os.Remove(filepath.Dir(path)) // only if that was its last file
		}
	}
	p.settle(next)
}

// put writes a file in place or by a rename, as editors do.
func (a *agent) put(name, content string) {
	path := filepath.Join(a.project.dir, name)
	testbed.Must(a.t, os.MkdirAll(filepath.Dir(path), 0o755))
	if pick(a, true, false) {
		a.project.expect(files{name: ""})
		testbed.Must(a.t, os.WriteFile(path, []byte(content), 0o644))
		return
	}
	testbed.Must(a.t, os.WriteFile(path+"~", []byte(content), 0o644))
	testbed.Must(a.t, os.Rename(path+"~", path))
}

// save gives one source a new revision. The caller holds writing.
func (a *agent) save(name string, s source) {
	p := a.project
	s.padding, s.revision = a.random.IntN(3), p.serial.Add(1)
	next := p.now()
	next[name] = p.text(name, s)
	a.lay(next)
}

// saveAny changes one file. Now and then a user imports a function that does not exist.
func (a *agent) saveAny() (name string) {
	p := a.project
	p.writing.Lock()
	defer p.writing.Unlock()
	name = pick(a, append(p.users(), p.library())...)
	s := source{arity: pick(a, 1, 1, 2), wrong: pick(a, true, false, false)}
	s.function = p.function()
	if name != p.library() && a.random.IntN(8) == 0 {
		s.function = p.newName()
	}
	a.save(name, s)
	return name
}

// edit asks about a file straight after a save, which may have been to another.
func (a *agent) edit() error {
	a.saveAny()
	return a.checkAny()
}

// breakAndMend keeps the other agent from writing, so that each verdict has one right answer.
func (a *agent) breakAndMend() error {
	p := a.project
	p.writing.Lock()
	defer p.writing.Unlock()
	user := pick(a, p.users()...)
	function := p.function()
	for _, step := range []struct {
		name string
		source
	}{
		{user, source{function: function, arity: 1, wrong: true}},
		{p.library(), source{function: function, arity: 2}},
		{p.library(), source{function: function, arity: 1}},
		{user, source{function: function, arity: 1}},
	} {
		a.save(step.name, step.source)
		if err := a.check(user); err != nil {
			return err
		}
	}
	return nil
}

// saveWithFeedback is a turn as a host reports it.
func (a *agent) saveWithFeedback() error {
	if err := a.feedback("turn", nil); err != nil {
		return err
	}
	if err := a.feedback("saved", object{"paths": []string{a.saveAny()}}); err != nil {
		return err
	}
	return a.feedback("complete", nil)
}

func (a *agent) feedback(route string, body any) error {
	var told feedback.Feedback
	w, err := a.project.during(func() error { return a.post(route, body, &told) })
	a.judgeFeedback(route, w, told)
	return err
}

// switchBranch has git replace every source, and add or remove a folder.
func (a *agent) switchBranch() error {
	p := a.project
	func() {
		p.writing.Lock()
		defer p.writing.Unlock()
		leaving, emptied := p.now(), files{}
		for _, branch := range []files{leaving, p.otherBranch} {
			for name := range branch {
				if leaving[name] != p.otherBranch[name] {
					emptied[name] = ""
				}
			}
		}
		p.on(a.t).Git("commit", "-q", "--all", "--allow-empty", "-m", "work")
		p.expect(emptied, p.otherBranch)
		p.on(a.t).Git("checkout", "-q", map[bool]string{true: "main", false: "other"}[leaving["two/c"+p.extension] != ""])
		p.settle(maps.Clone(p.otherBranch))
		p.otherBranch = leaving
		p.wantDisk(a.t, "a checkout")
	}()
	return a.checkAny()
}

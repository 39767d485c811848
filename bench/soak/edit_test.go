//go:build soak && linux

package soak

import (
	"maps"
	"os"
	"path/filepath"

	"codeintel/core/feedback"
	"codeintel/internal/testbed"
)

// save writes a file in place or by a rename, as editors do. The caller holds writing.
func (a *agent) save(name string, s source) {
	p := a.project
	p.wantDisk(a.t, "calls that write nothing")
	s.padding, s.revision = a.random.IntN(3), p.serial.Add(1)
	next, path := p.now(), filepath.Join(p.dir, name)
	next[name] = p.text(name, s)
	if pick(a, true, false) {
		p.expect(files{name: ""}, next)
		testbed.Must(a.t, os.WriteFile(path, []byte(next[name]), 0o644))
	} else {
		p.expect(next)
		testbed.Must(a.t, os.WriteFile(path+"~", []byte(next[name]), 0o644))
		testbed.Must(a.t, os.Rename(path+"~", path))
	}
	p.settle(next)
}

// saveAny changes one file. Now and then a user imports a function that does not exist.
func (a *agent) saveAny() (name string) {
	p := a.project
	p.writing.Lock()
	defer p.writing.Unlock()
	name = pick(a, append(p.users(), p.library())...)
	s := source{arity: pick(a, 1, 1, 2), wrong: pick(a, true, false, false)}
	s.function, _ = functionOf(p.now()[p.library()])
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
	function, _ := functionOf(p.now()[p.library()])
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

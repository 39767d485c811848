package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
	"codeintel/internal/vcs/ignore"
	"codeintel/internal/watch"
)

func (r *Rules) restOnCheckout(checkout *ignore.Checkout) {
	env := r.project.env
	settings := cmp.Or(env.Get("XDG_CONFIG_HOME"), env.Get("HOME")+"/.config")
	r.restOn(checkout.GitDir+"/index", checkout.CommonDir+"/info/exclude", checkout.CommonDir+"/config")
	r.restOn(settings+"/git/config", env.Get("HOME")+"/.gitconfig", env.Get("GIT_CONFIG_GLOBAL"))
	r.restOn(checkout.ExcludesFile(env))
}

// restOn notes files that are about to be read.
func (r *Rules) restOn(files ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range files {
		if _, known := r.gitFiles[file]; !known {
			r.gitFiles[file] = stamp.Of(file)
		}
	}
}

func (r *Rules) gitFilesChanged() bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for file, before := range r.gitFiles {
		if stamp.Of(file) != before {
			return true
		}
	}
	return false
}

// rulesCache holds the rules in force, and how far they have been checked against the watcher.
type rulesCache struct {
	mu     sync.Mutex // guards the rest; taken before the watcher's lock
	rules  *Rules
	seq    Seq
	layout watch.Layout
}

// Rules returns the rules in force as of the last Sync: the same value for as long as they hold.
func (p *Project) Rules() *Rules {
	if p.Watcher == nil { // nothing would say when they change
		return newRules(p)
	}
	c := &p.rules
	c.mu.Lock()
	defer c.mu.Unlock()
	layout := p.Watcher.Layout()
	changes, end, known := p.Since(c.seq)
	hold := c.rules != nil && known && layout.Rules == c.layout.Rules &&
		!slices.ContainsFunc(changes, changesRules) && !c.rules.gitFilesChanged()
	if !hold {
		c.rules = newRules(p)
	}
	c.seq, c.layout = end, layout
	return c.rules
}

func changesRules(change model.Change) bool {
	name := filepath.Base(change.Path)
	return name == ".gitignore" || name == ".git" || root.IsMarker(name) || isEvidence(name)
}

package vcs

import (
	"testing"

	"codeintel/internal/root"
)

// The root has the submodule lib, which has the submodule lib/inner.
const nested = `git init -q ~/inner; (cd ~/inner; put i.py 1; commit first)
	git init -q ~/lib; (cd ~/lib; put a.py 1; put b.py 1; git submodule -q add ../inner; commit first)
	git init -q; put top.py 1; commit first
	git submodule -q add --name some/name ../lib lib; git submodule -q update --init --recursive; commit second
	`

func TestFilesInSubmodulesAreCompared(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(nested)
		s.wantChanges("HEAD")
		s.wantChanges("HEAD~1", "+lib/a.py", "+lib/b.py", "+lib/inner/i.py")
		s.sh("put lib/a.py 2; rm lib/b.py; put lib/inner/i.py 2; put lib/inner/new.py 1")
		want := []string{"~lib/a.py", "-lib/b.py", "~lib/inner/i.py", "+lib/inner/new.py"}
		s.wantChanges("HEAD", want...)
		s.sh("(cd lib/inner; commit moved); (cd lib; commit moved)")
		s.wantChanges("HEAD", want...)
		s.sh("commit moved")
		s.wantChanges("HEAD")
		s.wantChanges("HEAD~1", want...)

		// A path in a submodule is part of the checkout around it, unless the root is there too.
		b, err := Since(s.Context(), s.root, s.path("lib/inner"), s.env, "HEAD~1")
		s.must(err)
		s.wantText(b, "top.py", "1\n")
		s.wantText(b, "lib/inner/i.py", "1\n")
		s.root = root.Root(s.path("lib/inner"))
		s.wantChanges("HEAD~1", "~i.py", "+new.py")
	})
}

func TestASubmoduleThatIsNotInitialisedMattersOnlyIfItMoved(t *testing.T) {
	const moved = nested + "(cd lib; put a.py 2; commit moved); commit moved; "
	for name, script := range map[string]string{
		"never":     moved + "mkdir ~/origin; mv .git ~/origin; rm -r * .gitmodules; git clone -q ~/origin .",
		"no longer": moved + "git submodule -q deinit -f lib",
	} {
		t.Run(name, func(t *testing.T) {
			withGit(t, func(s *sandbox) {
				s.sh(script)
				s.wantChanges("HEAD")
				s.wantWords(s.wantChanges("HEAD~1", "?lib"), "git submodule update --init")
				s.wantChanges("HEAD~2", "?lib")
				s.sh("put lib/copied.py 1")
				s.wantChanges("HEAD", "?lib")
			})
		})
	}
}

func TestARemovedSubmodulesFilesAreDeleted(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(nested + "git rm -qf lib")
		s.wantChanges("HEAD", "-lib/a.py", "-lib/b.py", "-lib/inner/i.py")
		s.wantText(s.since("HEAD"), "lib/inner/i.py", "1\n")
		s.sh("put lib/a.py 1; put lib/b.py 2")
		s.wantChanges("HEAD", "~lib/b.py", "-lib/inner/i.py")
		s.sh("rm -rf lib .git/modules")
		s.wantChanges("HEAD", "?lib")
	})
}

func TestAMovedSubmodulesFilesMoveWithIt(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q ~/lib; (cd ~/lib; put a.py 1; commit first)
			git init -q; git submodule -q add ../lib; commit first; git mv lib new`)
		s.wantChanges("HEAD", "-lib/a.py", "+new/a.py")
	})
}

func TestASubmoduleThatLacksTheEarlierCommitIsAGap(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(nested + `(cd ~/lib; put a.py 2; commit later); rm -rf lib
			git clone -q --depth 1 "file://$HOME/lib"`)
		s.wantWords(s.wantChanges("HEAD", "?lib"), "git fetch origin")
		s.wantNoText(s.since("HEAD"), "lib/a.py", "git fetch origin")
		s.sh(`git -C lib fetch -q origin "$(git rev-parse HEAD:lib)"`)
		s.wantChanges("HEAD", "~lib/a.py")
	})
}

func TestWhatIsPartOfACheckout(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(nested + `git clone -q ../inner old; git submodule -q add ../inner old; test -d old/.git; commit third
			git worktree add -q tree; git -C tree submodule -q update --init lib; git -C lib worktree add -q ../libtree
			git clone -q ../inner clone; mkdir ~/modules; git init -q --separate-git-dir ~/modules/apart apart`)
		for name, want := range map[string]string{
			"top.py": ".", "lib/a.py": ".", "lib/inner/i.py": ".", "old/i.py": ".", "absent/x.py": ".", "../lib": ".",
			"tree/top.py": "tree", "tree/lib/a.py": "tree", "libtree/a.py": "libtree", "clone": "clone",
			"apart/x.py": "apart",
		} {
			if got := s.root.Rel(s.root.Checkout(s.path(name))); got != want {
				s.Errorf("%s belongs to %s, want %s", name, got, want)
			}
		}
		s.sh("put old/i.py 2; put tree/lib/a.py 2")
		s.wantChanges("HEAD", "~old/i.py")
		s.root = root.Root(s.path("tree"))
		s.wantChanges("HEAD", "~lib/a.py")
	})
}

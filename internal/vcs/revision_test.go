package vcs

import "testing"

// Branch work left main at the commit fork, and both have moved on.
const diverged = `git init -q; put old.py 1; commit first; git tag first
	put old.py 2; commit fork; git tag fork; git branch work
	put old.py 3; commit later; git tag -a later -m later
	git checkout -q work; put mine.py 1; commit mine; git tag mine
	git remote add origin ../nowhere; git update-ref refs/remotes/origin/main main
	git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main; git branch -q -u origin/main`

func TestABranchMeansItsMergeBaseAndAnyOtherRevisionItself(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(diverged + `
			git branch both main; git tag both main; git branch origin/twice main
			git update-ref refs/remotes/origin/twice main; git fetch -q . main`)
		for want, revisions := range map[string][]string{
			"fork": {
				"main", "origin/main", "origin", "refs/heads/main", "@{upstream}", "@{-1}", "FETCH_HEAD",
				"origin/twice", "later...HEAD", "main...", "main..", "main..work", "HEAD~1",
			},
			"later": {"later", "main^0", "both", s.sh("git rev-parse --short main")},
			"first": {"HEAD~2", "first"},
			"mine":  {"HEAD", "@", "work"},
		} {
			id := s.sh("git rev-parse " + want + "^0")
			for _, revision := range revisions {
				if got := s.since(revision).Commit; got != id {
					s.Errorf("%s is %s, want %s", revision, s.sh("git describe --tags "+got), want)
				}
			}
		}
		s.wantChanges("main", "+mine.py")
		s.wantChanges("later", "+mine.py", "~old.py")
	})
}

func TestAMergeInProgressIsNotBlamedForWhatItBrings(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(diverged + "; git merge -q --no-commit main")
		s.wantChanges("main", "+mine.py")
	})
}

func TestARevisionThatCannotServeSaysWhatToDo(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.wantRefusal("HEAD", "not in a git checkout")
		s.sh(diverged + `; git branch alone "$(git commit-tree -m alone HEAD^{tree})"`)
		for _, revision := range []string{"absent", "", "--all", "^main", "HEAD:old.py", "HEAD~9", "absent...HEAD"} {
			s.wantRefusal(revision, "is not a commit", "origin/main")
		}
		s.wantRefusal("main@{upstream}", "is not a commit")
		s.wantRefusal("alone", "unrelated", "alone^0")
		s.wantRefusal("first...main", "only the working tree")
		s.sh("echo damaged > .git/refs/heads/work")
		s.wantRefusal("HEAD", "git status")
	})
}

func TestAShallowCloneIsToldToFetchItsHistory(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`mkdir ~/origin; (cd ~/origin; ` + diverged + `)
			git clone -q --depth 1 --no-single-branch "file://$HOME/origin" .`)
		s.wantRefusal("origin/main", "shallow", "git fetch --unshallow")
		s.wantRefusal("HEAD~1", "shallow", "git fetch --unshallow")
		s.wantChanges("HEAD")
		s.sh("git fetch -q --unshallow")
		s.wantChanges("origin/main", "+mine.py")
	})
}

func TestBeforeTheFirstCommitEveryFileIsNew(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh("git init -q; put a.py 1")
		s.wantChanges("HEAD", "+a.py")
		s.sh("commit first; git checkout -q --orphan fresh; put b.py 1")
		s.wantChanges("HEAD", "+a.py", "+b.py")
		s.wantRefusal("main", "no commit yet")
	})
}

func TestARootThatTheCheckoutAboveIgnoresHasNoHistory(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh("git init -q ~; put ~/.gitignore '*'; put a.py 1; commit first")
		s.wantRefusal("HEAD", "ignores", "git init")
		s.sh("git add -f a.py")
		s.wantChanges("HEAD", "+a.py")
	})
}

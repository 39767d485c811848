package vcs

import (
	"strings"
	"testing"

	"codeintel/internal/text"
)

func (s *sandbox) follow() *Moves {
	moves := NewMoves(s.root)
	moves.Follow(s.Context(), s.root.String(), s.env)
	return moves
}

// wantByGit asks once what is recent. A key is NAME=LINE, or a bare name for a deletion.
func (s *sandbox) wantByGit(moves *Moves, want map[string]bool) {
	s.Helper()
	byGit := moves.Recent(s.Context(), s.env)
	for key, expected := range want {
		var content *text.Text
		name, line, exists := strings.Cut(key, "=")
		if exists {
			content = text.New(line + "\n")
		}
		if byGit(s.path(name), content) != expected {
			s.Errorf("%s is by git: want %v", key, expected)
		}
	}
}

func everyKindOfMove(s *sandbox, setup string) {
	s.sh(setup + `; git checkout -q -b work; put a.py 1; put gone.py 1; put same.py 1; commit first
		git checkout -q -b other; put a.py 2; rm gone.py; commit second; git checkout -q work`)
	runs := s.countRuns()
	moves := s.follow()
	runs()
	s.wantByGit(moves, map[string]bool{"a.py=1": false, "a.py=2": false})
	if got := runs(); got != 0 {
		s.Errorf("%d processes, though HEAD has not moved", got)
	}

	for range 2 { // with entries that repeat
		s.sh("git checkout -q other")
		s.wantByGit(moves, map[string]bool{
			"a.py=2": true, "a.py=2\r": true, "gone.py": true,
			"a.py=edited": false, "a.py": false, "same.py=1": false, "same.py": false, "never.py": false,
		})
		s.wantByGit(moves, map[string]bool{"a.py=2": false})
		s.sh("git checkout -q work")
		s.wantByGit(moves, map[string]bool{"a.py=1": true, "gone.py=1": true, "a.py=2": false})
	}

	s.sh("put mine.py 0; commit mine; put mine.py 1; git commit -qa --amend -m mine; git rebase -q other")
	s.wantByGit(moves, map[string]bool{"mine.py=0": false, "mine.py=1": false, "a.py=2": true})
	s.sh("git reset -q --hard other~1")
	s.wantByGit(moves, map[string]bool{"mine.py": true, "a.py=1": true})
	s.sh("put b.py 1; commit b; git merge -q --no-commit other; commit merged")
	s.wantByGit(moves, map[string]bool{"b.py=1": false, "a.py=2": true})
	s.sh("git reflog delete 'HEAD@{2}'; git reset -q --hard other~1")
	s.wantByGit(moves, map[string]bool{"a.py=1": true, "a.py=2": false})
}

func TestWhatGitWroteIsToldFromWhatWasEdited(t *testing.T) {
	const worktree = " ~/first; (cd ~/first; commit first; git worktree add -q --detach ../work)"
	for name, setup := range map[string]string{
		"plain":                "git init -q",
		"sha256 below the top": "git init -q --object-format=sha256 ~; put ~/.gitignore runs",
		"worktree":             "git init -q" + worktree,
	} {
		t.Run(name, func(t *testing.T) { withGit(t, func(s *sandbox) { everyKindOfMove(s, setup) }) })
	}
	const reftable = "git init -q --ref-format=reftable"
	t.Run("reftable", func(t *testing.T) { everyKindOfMove(recentSandbox(t), reftable) })
	t.Run("reftable worktree", func(t *testing.T) { everyKindOfMove(recentSandbox(t), reftable+worktree) })
}

func TestAPullIntoAnEmptyRepositoryIsAMove(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh("git init -q ~/origin; (cd ~/origin; put a.py 1; commit first); git init -q")
		moves := s.follow()
		s.sh("git pull -q ~/origin main")
		s.wantByGit(moves, map[string]bool{"a.py=1": true})
		s.sh("git checkout -q --orphan fresh")
		s.wantByGit(moves, map[string]bool{"a.py=1": false})
		s.sh("commit first")
		s.wantByGit(moves, map[string]bool{"a.py=1": false})
	})
}

func TestSubmodulesAreFollowedWithTheirCheckout(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(nested + "(cd lib/inner; put i.py 2; commit later)")
		moves := s.follow()
		s.sh("git submodule -q update --recursive")
		s.wantByGit(moves, map[string]bool{"lib/inner/i.py=1": true, "lib/a.py=1": false})
		s.sh("git checkout -q --recurse-submodules HEAD~1")
		s.wantByGit(moves, map[string]bool{"lib/a.py": true, "top.py": false})
		s.sh("git submodule -q add ../inner new")
		s.wantByGit(moves, map[string]bool{"new/i.py=1": true, "new/i.py=2": false})
	})
}

package vcs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"

	"codeintel/internal/root"
	"codeintel/internal/text"
)

func everyKindOfChange(s *sandbox, setup string) {
	s.sh(setup)
	s.sh(`for name in same edited staged gone back dir/inner unlisted hidden; do put $name.py $name; done
		put .gitignore 'ignored*'; put ignored_kept.py 1; git add -f ignored_kept.py; commit first
		put edited.py EDITED; put staged.py new; put back.py new; put added.py 1; git add staged.py back.py added.py
		put back.py back; rm -r gone.py dir; put dir 'now a file'; git rm -q --cached unlisted.py
		put fresh/new.py 1; put ignored.py 1; put ignored_kept.py 2; chmod +x same.py
		git update-index --assume-unchanged hidden.py; put hidden.py new
		git init -q clone; put clone/own.py 1`)
	s.wantChanges("HEAD", "+added.py", "-dir/inner.py", "~edited.py", "+fresh/new.py", "-gone.py", "~hidden.py",
		"~ignored_kept.py", "~staged.py")
	b := s.since("HEAD")
	s.wantText(b, "gone.py", "gone\n")
	for _, name := range []string{"added.py", "dir"} {
		earlier, err := b.Text(s.Context(), s.path(name))
		if earlier != nil || err != nil || b.Has(s.path(name)) || b.Holds(s.path(name), text.New("")) {
			s.Errorf("%s had the text %v, %v", name, earlier, err)
		}
	}
}

func TestChangesInEveryFormOfRepository(t *testing.T) {
	for name, setup := range map[string]string{
		"plain":       "git init -q",
		"sha256":      "git init -q --object-format=sha256",
		"split index": "git init -q; git config core.splitIndex true; git config splitIndex.maxPercentChange 100",
		"index v4":    "git init -q; git config feature.manyFiles true",
		"separate":    "git init -q --separate-git-dir ~/elsewhere",
		"worktree":    "git init -q ~/first; (cd ~/first; commit first; git worktree add -q ../work)",
		"of a bare":   "cd; git init -q a; (cd a; commit a); git clone -q --bare a; git -C a.git worktree add ~/work",
		"below top":   "git init -q ~; put ../outside.py 1",
	} {
		t.Run(name, func(t *testing.T) { withGit(t, func(s *sandbox) { everyKindOfChange(s, setup) }) })
	}
	t.Run("reftable", func(t *testing.T) { everyKindOfChange(recentSandbox(t), "git init -q --ref-format=reftable") })
}

func TestAWorktreeInsideTheRootIsAnotherProject(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q; put a.py 1; commit first; git worktree add -q trees/b; put trees/b/a.py 2`)
		s.wantChanges("HEAD")
		s.sh(`commit 'the worktree too'`)
		s.wantChanges("HEAD")
		s.wantChanges("HEAD~1")
		inner, err := Since(s.Context(), s.root, s.path("trees/b/a.py"), s.env, "HEAD")
		s.must(err)
		s.wantText(inner, "trees/b/a.py", "1\n")
	})
}

func TestNamesWithOddBytes(t *testing.T) {
	withGit(t, func(s *sandbox) {
		names := []string{" a b.py", "\"q\".py", "*.py", "-n.py", ":(top)x.py", "a\nb.py", "a\tb.py", `b\c.py`, "é.py"}
		if runtime.GOOS == "linux" {
			names = append(names, "\xff.py")
		}
		slices.Sort(names)
		write := func(content, mark string) (want []string) {
			for _, name := range names {
				s.must(os.WriteFile(s.path(name), []byte(content), 0o600))
				want = append(want, mark+name)
			}
			return want
		}
		s.sh("git init -q; git config filter.unused.smudge cat; commit first")
		s.wantChanges("HEAD", write("1\n", "+")...)
		s.sh("commit second")
		s.wantChanges("HEAD", write("2\n", "~")...)
		b := s.since("HEAD")
		for _, name := range names {
			s.wantText(b, name, "1\n")
		}
	})
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q; put a.py 1; touch -t 202001010000 a.py; commit first
			put a.py 2; touch -t 202001010000 a.py`)
		s.wantChanges("HEAD", "~a.py")
	})
}

func TestAChangedLinkIsAGap(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q; put a.py 1; put b.py 2; for name in same moved gone file; do ln -s a.py $name.py; done
			commit first; ln -sf b.py moved.py; rm gone.py file.py; put file.py 3`)
		s.wantChanges("HEAD", "+file.py", "?gone.py", "?moved.py")
	})
}

func TestAbsentFromASparseCheckoutIsNotDeleted(t *testing.T) {
	for _, arguments := range []string{"--cone app", "--no-cone '/app/*'", "--cone --sparse-index app"} {
		t.Run(arguments, func(t *testing.T) {
			withGit(t, func(s *sandbox) {
				s.sh(`git init -q; for name in app/a app/b far/deep/c far/d far/e still/f; do put $name.py 1; done
					commit first; put far/deep/c.py 2; put far/new.py 1; rm far/e.py; commit second
					git sparse-checkout set ` + arguments)
				s.wantChanges("HEAD")
				gaps := s.wantChanges("HEAD~1", "-far/e.py", "?far/deep/c.py", "?far/new.py")
				s.wantWords(gaps, "git sparse-checkout add")
				s.sh("rm app/a.py; put still/f.py 2; put still/g.py 1")
				s.wantChanges("HEAD", "-app/a.py", "~still/f.py", "+still/g.py")
				s.wantText(s.since("HEAD"), "far/d.py", "1\n")
			})
		})
	}
}

func TestAPartialCloneIsNeverFetchedInto(t *testing.T) {
	const origin = `git init -q ~/origin; (cd ~/origin; put app/a.py 1; put app/b.py same; put far/.gitignore x
		put far/c.py far; commit first; put app/a.py 2; commit second)
		git clone -q "file://$HOME/origin" . `
	const objects = "find .git/objects -type f | sort"
	t.Run("blobs", func(t *testing.T) {
		withGit(t, func(s *sandbox) {
			s.sh(origin + "--filter=blob:none --sparse; git sparse-checkout set --sparse-index app; put far/new.py 1")
			before := s.sh(objects)
			s.wantChanges("HEAD~1", "~app/a.py", "+far/new.py")
			b := s.since("HEAD~1")
			s.wantNoText(b, "app/a.py", "partial clone", "git diff --stat "+b.Commit[:12])
			s.wantText(b, "app/b.py", "same\n")
			if s.sh(objects) != before {
				s.Fatal("objects were fetched")
			}
			s.sh("git diff --stat " + b.Commit)
			s.wantText(b, "app/a.py", "1\n")
		})
	})
	t.Run("trees", func(t *testing.T) {
		withGit(t, func(s *sandbox) {
			s.sh(origin + "--filter=tree:0")
			before := s.sh(objects)
			s.wantChanges("HEAD")
			s.wantWords(s.wantChanges("HEAD~1", "?."), "partial clone", "git diff --stat")
			s.wantNoText(s.since("HEAD~1"), "app/a.py", "partial clone")
			if s.sh(objects) != before {
				s.Fatal("objects were fetched")
			}
			s.sh("git diff --stat HEAD~1")
			s.wantChanges("HEAD~1", "~app/a.py")
		})
	})
}

func TestTheUsersIgnoreRulesApply(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.env = s.env.With("XDG_CONFIG_HOME", s.home+"/xdg")
		s.sh("git init -q; commit first; put a.py 1; put b.py 1; put ~/xdg/git/ignore a.py")
		s.wantChanges("HEAD", "+b.py")
		s.sh(`put ~/mine b.py; git config -f ~/more core.excludesFile '~/mine'; git config --global include.path more`)
		s.wantChanges("HEAD", "+a.py")
	})
}

func TestACallingHooksVariablesAreNotFollowed(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh("git init -q ~/other; git init -q; put a.py 1; commit first; put a.py 2")
		s.env = append(s.env, "GIT_DIR="+s.home+"/other/.git", "GIT_INDEX_FILE="+s.home+"/other/index")
		s.wantChanges("HEAD", "~a.py")
	})
}

func TestADamagedIndexIsAnError(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh("git init -q; put a.py 1; commit first; echo damaged > .git/index")
		_, err := s.since("HEAD").Changes(s.Context(), func(string) bool { return true })
		s.wantWords(err, "index", "git status")
	})
}

func TestWhatWasNoSourceTextSaysSoAndSpoilsNoOtherText(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q; put a.py 1; : > empty.py; printf 'a\0' > binary.py; seq 500000 > large.py; commit first`)
		b := s.since("HEAD")
		s.wantNoText(b, "large.py", "too large")
		s.wantNoText(b, "binary.py", "NUL")
		s.wantText(b, "empty.py", "")
		ctx, cancel := context.WithCancel(s.Context())
		cancel()
		if _, err := b.Text(ctx, s.path("a.py")); !errors.Is(err, context.Canceled) {
			s.Errorf("a cancelled call gives %v", err)
		}
		s.wantText(b, "a.py", "1\n")
	})
}

func TestManyTextsShareAProcessThatThenEnds(t *testing.T) {
	s := newSandbox(t, os.Getenv("PATH"))
	const count = 200
	s.sh(fmt.Sprintf(`git init -q; for n in $(seq %d); do echo $n > $n.py; done; commit first`, count))
	runs := s.countRuns()
	b := s.since("HEAD")
	runs()
	for n := 1; n <= count; n++ {
		s.wantText(b, fmt.Sprint(n, ".py"), fmt.Sprintln(n))
	}
	b.top.objects.mu.Lock()
	process := b.top.objects.process
	b.top.objects.mu.Unlock()
	if process != nil {
		<-process.Done()
	}
	// A stalled machine may let it idle a few times.
	if got := runs(); got > count/20 {
		s.Errorf("%d texts took %d processes", count, got)
	}
	s.wantText(b, "1.py", "1\n")
}

func TestOutsideTheRootOnlyKeepDecides(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh("git init -q ~; put ../settings.toml 1; put a.py 1; commit first; put ../settings.toml 2")
		keep := func(path string) bool { return root.Root(s.home).Rel(path) == "settings.toml" }
		found, err := s.since("HEAD").Changes(s.Context(), keep)
		if err != nil || len(found.Items) != 1 {
			s.Errorf("got %v, %v", found, err)
		}
	})
}

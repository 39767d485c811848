package vcs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// sandbox is a folder in which shell scripts drive real git. The root is work, beside the user's home.
type sandbox struct {
	*testing.T
	home string
	root root.Root
	env  root.Env
}

// prelude gives scripts `commit NAME`, and `put FILE TEXT` for a file of one line.
const prelude = `set -eu
commit() { git add -A; git commit -q --allow-empty -m "$1"; }
put() { mkdir -p "$(dirname -- "$1")"; printf '%s\n' "$2" > "$1"; }
`

const userSettings = `[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
[maintenance]
auto = false
`

// withGit runs a test with the machine's git, and with a recent one.
func withGit(t *testing.T, test func(s *sandbox)) {
	t.Parallel()
	t.Run("installed", func(t *testing.T) { test(newSandbox(t, os.Getenv("PATH"))) })
	t.Run("recent", func(t *testing.T) { test(recentSandbox(t)) })
}

// recentSandbox has a git that knows reftable, which came with 2.45.
func recentSandbox(t *testing.T) *sandbox {
	program := os.Getenv("CODEINTEL_TEST_RECENT_GIT")
	const missing = "CODEINTEL_TEST_RECENT_GIT does not name a git of version 2.45 or later"
	switch {
	case program == "" && os.Getenv("CI") != "":
		t.Fatal(missing)
	case program == "":
		t.Skip(missing)
	}
	return newSandbox(t, filepath.Dir(program)+":"+os.Getenv("PATH"))
}

func newSandbox(t *testing.T, path string) *sandbox {
	home, err := filepath.EvalSymlinks(t.TempDir())
	s := &sandbox{T: t, home: home, root: root.Root(home + "/work")}
	s.must(err)
	s.env = root.Env{"PATH=" + path, "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	s.must(os.WriteFile(home+"/.gitconfig", []byte(userSettings), 0o600))
	s.must(os.Mkdir(s.root.String(), 0o700))
	return s
}

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// sh runs a script in the root, and returns what it printed.
func (s *sandbox) sh(script string) string {
	s.Helper()
	var stderr strings.Builder
	command := exec.Command("bash", "-c", prelude+script)
	command.Dir, command.Env, command.Stderr = s.root.String(), s.env, &stderr
	out, err := command.Output()
	if err != nil {
		s.Fatalf("%s\n%v: %s", script, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (s *sandbox) path(name string) string { return filepath.Join(s.root.String(), name) }

func (s *sandbox) since(revision string) *Baseline {
	s.Helper()
	b, err := Since(s.Context(), s.root, s.root.String(), s.env, revision)
	s.must(err)
	return b
}

// wantChanges compares the changed .py files, as +created, ~changed and -deleted, and the gaps, as ?path.
func (s *sandbox) wantChanges(revision string, want ...string) model.Gaps {
	s.Helper()
	keep := func(path string) bool { return s.root.Contains(path) && strings.HasSuffix(path, ".py") }
	found, err := s.since(revision).Changes(s.Context(), keep)
	s.must(err)
	marks := map[model.ChangeKind]string{model.Created: "+", model.Changed: "~", model.Deleted: "-"}
	var got []string
	for _, change := range found.Items {
		got = append(got, marks[change.Kind]+s.root.Rel(change.Path))
	}
	for _, gap := range found.Gaps {
		if gap.Kind != model.GapHistory {
			s.Errorf("a gap of kind %s", gap.Kind)
		}
		for _, file := range gap.Files {
			got = append(got, "?"+file)
		}
	}
	if !slices.Equal(got, want) {
		s.Fatalf("since %s: got %q, want %q; gaps: %v", revision, got, want, found.Gaps)
	}
	return found.Gaps
}

func (s *sandbox) wantText(b *Baseline, name, want string) {
	s.Helper()
	got, err := b.Text(s.Context(), s.path(name))
	s.must(err)
	if !got.Equal(text.New(want)) || !b.Has(s.path(name)) || !b.Holds(s.path(name), got) {
		s.Fatalf("the earlier %q is %q, want %q", name, got, want)
	}
}

func (s *sandbox) wantNoText(b *Baseline, name string, words ...string) {
	s.Helper()
	_, err := b.Text(s.Context(), s.path(name))
	s.wantWords(err, append(words, name)...)
}

func (s *sandbox) wantRefusal(revision string, words ...string) {
	s.Helper()
	_, err := Since(s.Context(), s.root, s.root.String(), s.env, revision)
	s.wantWords(err, words...)
	if model.AsProblem(err).Code == model.Internal {
		s.Fatalf("%v has no code", err)
	}
}

func (s *sandbox) wantWords(said any, words ...string) {
	s.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(said), word) {
			s.Fatalf("want %q in: %v", word, said)
		}
	}
}

// countRuns puts a wrapper before git, and returns how often that ran since the last look.
func (s *sandbox) countRuns() func() int {
	s.sh(`mkdir ~/bin; printf '#!/bin/sh\nprintf x >> ~/runs\nexec %s "$@"\n' "$(command -v git)" > ~/bin/git
		chmod +x ~/bin/git`)
	s.env = s.env.With("PATH", s.home+"/bin:"+s.env.Get("PATH"))
	return func() int { return len(s.sh(`touch ~/runs; cat ~/runs; rm ~/runs`)) }
}

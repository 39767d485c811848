package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/state"
	"codeintel/internal/testbed"
)

func TestTheStateIsTheUsersAloneAndHoldsNoProtocolStream(t *testing.T) {
	t.Parallel()
	const value = "known-only-at-run-time"
	p := testbed.NewProject(
		t,
		"-- a.py --\ndef area(): ...\narea()\n-- run.js --\nconst held = process.env.HELD;\nconsole.log(held);\ndebugger;\n",
	)
	user := newShell(t, p)
	testbed.Must(t, os.Remove(p.Host.Dirs.Home)) // so that codeintel makes it
	user.env = user.env.With("HELD", value)
	user.run(0, "trust")
	user.run(0, "rename area size --apply")
	user.run(0, "search size", "a.py")
	user.run(0, "debug -- node run.js", value)

	token, seen := user.card().Token, map[string]bool{}
	testbed.Must(t, filepath.WalkDir(p.Host.Dirs.Home, func(path string, entry fs.DirEntry, _ error) error {
		info, err := os.Lstat(path)
		if err != nil {
			return nil //nolint:nilerr // a temporary file has gone
		}
		name := strings.TrimPrefix(path, p.Host.Dirs.Home+"/")
		top, _, _ := strings.Cut(name, "/")
		// What a server writes in its own folder has the modes that the server chooses.
		if seen[top] = true; info.Mode()&0o077 != 0 && (top != "scratch" || name == top) {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
		if entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			for _, word := range []string{value, token, `"jsonrpc"`, `"request_seq"`, "Debugger.paused"} {
				if bytes.Contains(content, []byte(word)) && (word != token || name != "run/sidecar.json") {
					t.Errorf("%s holds %s", name, word)
				}
			}
		}
		return nil
	}))
	if !seen["run"] || !seen["undo"] || !seen["index"] || !seen["grants.json"] {
		t.Errorf("the state holds only %v", seen)
	}
}

func TestAStateFolderThatOthersCanWriteIsRefused(t *testing.T) {
	t.Parallel()
	user := newShell(t, testbed.NewProject(t, ""))
	home := user.Host.Dirs.Home
	testbed.Must(t, os.Chmod(home, 0o777))
	for _, line := range []string{"trust", "recover", "sidecar --lease-stdin"} {
		user.run(2, line, home, "chmod 700")
	}
	user.run(1, "serve", home, "chmod 700")
	testbed.Must(t, os.Chmod(home, 0o755))
	if _, err := state.Locate(user.env); err != nil {
		t.Error(err)
	}
}

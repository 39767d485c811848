package main

import (
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"codeintel/core"
	"codeintel/httpapi"
	"codeintel/internal/proc"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/samples"
)

const declaration, use = "export function area() {}\n", "import { area } from './a';\narea();\n"

// halfApplied is an older release's apply that has written a.ts and waits at b.ts.
type halfApplied struct {
	shell
	id      string
	sidecar card
	finish  func(status int, want ...string) string
	release func()
}

func applyHalf(t *testing.T) halfApplied {
	t.Parallel()
	p := twoFiles(t)
	h := halfApplied{shell: newShell(t, p)}
	older := h.shell
	older.program = olderCommand
	h.id, h.sidecar = idIn(older.run(0, "rename area size", "clean: ")), h.card()

	var await func()
	await, h.release = holdAt(t, p.Path("b.ts"))
	h.finish = older.start("apply " + h.id)
	await()
	testbed.WantText(t, p.Read("a.ts"), "size")
	if h.sidecar.Version != olderVersion {
		t.Fatalf("got %+v", h.sidecar)
	}
	return h
}

// awaitHandOver waits until the older sidecar takes no more calls.
func (h halfApplied) awaitHandOver() {
	testbed.Eventually(h.T, "the older sidecar is told to stop", func() bool {
		conn, err := net.Dial("unix", strings.TrimPrefix(h.sidecar.URL, "unix:"))
		if err == nil {
			_ = conn.Close()
		}
		return err != nil
	})
}

func (h halfApplied) wantReplacedAndUnchanged() {
	h.T.Helper()
	h.run(0, "recover --list", "no edit needs recovery")
	if h.card().Version != version || h.Read("a.ts") != declaration || h.Read("b.ts") != use {
		h.T.Fatalf("the sidecar is %s, and the files hold %q and %q", h.card().Version, h.Read("a.ts"), h.Read("b.ts"))
	}
	testbed.Eventually(h.T, "the older sidecar is gone", func() bool { return !proc.Alive(h.sidecar.Pid) })
}

func TestANewerCommandWaitsForTheOlderSidecarsApplyAndCanUndoIt(t *testing.T) {
	h := applyHalf(t)
	newer := h.start("trust --show")
	h.awaitHandOver()
	h.run(1, "recover", h.id+" active")
	h.release()
	h.finish(0, "applied "+h.id)
	newer(0)
	testbed.WantText(t, h.Read("b.ts"), "size()")
	h.run(0, "undo "+h.id, "undone")
	h.wantReplacedAndUnchanged()
}

func TestANewerCommandRollsBackTheApplyOfAKilledOlderSidecar(t *testing.T) {
	h := applyHalf(t)
	newer := h.start("trust --show")
	h.awaitHandOver()
	testbed.Must(t, syscall.Kill(h.sidecar.Pid, syscall.SIGKILL))
	h.finish(2, "did not answer")
	h.release()
	newer(0)
	h.wantReplacedAndUnchanged()
}

func TestASidecarWhoseCardIsOfANewerFormatIsReplaced(t *testing.T) {
	t.Parallel()
	user := newShell(t, testbed.NewProject(t, ""))
	user.run(0, "trust --show")
	first := user.card()
	testbed.Must(t, os.WriteFile(sharedFilesOf(user.Host.Dirs).card(), []byte(`{"format": 2, "url": {}}`), 0o600))
	user.run(0, "trust --show")
	if now := user.card(); now.Format != cardFormat || now.Token == first.Token {
		t.Fatalf("got %+v", now)
	}
}

func TestStoredCardOpensWhole(t *testing.T) {
	address := httpapi.Address{URL: "unix:/state/run/sidecar.sock", Token: "SAMPLE", Version: "1.0.0"}
	want := card{Format: cardFormat, Address: address, Pid: 4321, Built: 1_700_000_000_000_000_000}
	samples.Each(
		t,
		"sidecar-*.json",
		cardFormat,
		func() []byte { return core.Encode(want) },
		func(t *testing.T, version int, sample []byte) {
			files := sharedFiles{testbed.Dir(t)}
			testbed.Must(t, os.WriteFile(files.card(), sample, 0o600))
			want.Format = version
			if found, exists := files.read(); !exists || found != want {
				t.Fatalf("got %+v", found)
			}
		},
	)
}

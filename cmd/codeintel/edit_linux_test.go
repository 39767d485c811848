package main

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"codeintel/internal/testbed"
)

// holdAt makes an apply wait when it comes to a file: one with a second name is written in
// place, and a lease holds up whoever opens it for that. The caller awaits that moment, and then releases it.
func holdAt(t *testing.T, path string) (await, release func()) {
	testbed.Must(t, os.Link(path, filepath.Join(testbed.Dir(t), "link")))
	leased, err := os.Open(path)
	testbed.Must(t, err)
	release = func() {
		_, _ = unix.FcntlInt(leased.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
		_ = leased.Close()
	}
	t.Cleanup(release)
	testbed.Eventually(t, "no child has the file open for writing", func() bool {
		_, err := unix.FcntlInt(leased.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
		return err == nil
	})
	return func() {
		testbed.Eventually(t, "the apply reaches the file", func() bool {
			lease, _ := unix.FcntlInt(leased.Fd(), unix.F_GETLEASE, 0)
			return lease == unix.F_UNLCK
		})
	}, release
}

func twoFiles(t *testing.T) *testbed.Project {
	const settings = "-- tsconfig.json --\n{}\n-- package.json --\n{\"devDependencies\": {\"typescript\": \"7\"}}\n"
	return testbed.NewProject(t, settings+"-- a.ts --\n"+declaration+"-- b.ts --\n"+use)
}

func TestWhatAnApplySaysIsWhatHappened(t *testing.T) {
	t.Parallel()
	user := newShell(t, twoFiles(t))

	// The reader leaves after one line.
	command := user.command("rename", "area", "size", "--apply")
	pipe, err := command.StdoutPipe()
	testbed.Must(t, err)
	testbed.Must(t, command.Start())
	first, _ := bufio.NewReader(pipe).ReadString('\n')
	testbed.WantText(t, user.Read("b.ts"), "size()")
	testbed.Must(t, pipe.Close())
	testbed.Must(t, command.Wait())
	user.run(0, "undo "+idIn(first), "undone")

	// Ctrl-C comes between two files.
	await, release := holdAt(t, user.Path("b.ts"))
	command, output := user.command("rename", "area", "size", "--apply"), new(strings.Builder)
	command.Stdout, command.Stderr = output, output
	testbed.Must(t, command.Start())
	await()
	testbed.Must(t, command.Process.Signal(os.Interrupt))
	release()
	if err := command.Wait(); err != nil || !strings.Contains(user.Read("b.ts"), "size()") {
		t.Fatalf("%v: %s", err, output)
	}
	testbed.WantText(t, output.String(), "codeintel undo "+idIn(output.String()))

	// The sidecar dies between two files, and the first is then edited.
	await, release = holdAt(t, user.Path("b.ts"))
	finish := user.start("rename size extent --apply")
	await()
	testbed.Must(t, syscall.Kill(user.card().Pid, syscall.SIGKILL))
	_, failure, _ := strings.Cut(finish(2, "half applied", "codeintel recover"), "did not answer")
	id := idIn(failure)
	release()
	user.Write("a.ts", user.Read("a.ts")+"// later\n")
	user.run(0, "symbols a.ts", "UNRESOLVED edit "+id)
	user.run(0, "check a.ts --json", `"notices":["UNRESOLVED edit `+id)
	user.run(0, "stop")
	user.run(0, "status", "UNRESOLVED edit "+id)
	user.run(0, "recover --keep "+id)
	if said := user.run(0, "symbols a.ts"); strings.Contains(said, id) {
		t.Errorf("it is resolved, yet: %s", said)
	}
}

func TestALongLineOfADiffArrivesWholeOrTheCommandSaysSo(t *testing.T) {
	t.Parallel()
	user := newShell(t, twoFiles(t))
	line := "export function area() {} // " + strings.Repeat("€", 70_000) + "\n"
	user.Write("a.ts", line)
	preview := user.run(0, "rename area size", "(cut; for all of it: codeintel diff ")
	id := idIn(preview[strings.LastIndex(preview, "codeintel apply"):])
	diff := user.run(0, "diff "+id)
	if !strings.Contains(diff, "-"+line+"+"+strings.Replace(line, "area", "size", 1)) {
		t.Errorf("the diff has only %d bytes", len(diff))
	}

	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	testbed.Must(t, err)
	defer func() { _ = full.Close() }()
	command, said := user.command("diff", id), new(strings.Builder)
	command.Stdout, command.Stderr = full, said
	if err := command.Run(); command.ProcessState.ExitCode() != int(exitUnknown) {
		t.Errorf("on a full disk: %v", err)
	}
	testbed.WantText(t, said.String(), "no space left")

	// A pager has stopped reading, and does not itself end at Ctrl-C.
	command = user.command("diff", id)
	pipe, err := command.StdoutPipe()
	testbed.Must(t, err)
	testbed.Must(t, command.Start())
	_, err = pipe.Read(make([]byte, 1))
	testbed.Must(t, err)
	testbed.Must(t, command.Process.Signal(os.Interrupt))
	if err := command.Wait(); command.ProcessState.ExitCode() != int(exitInterrupted) {
		t.Errorf("after Ctrl-C: %v", err)
	}
}

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/gofrs/flock"

	"codeintel/httpapi"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/state"
)

func (f sharedFiles) read() (card, bool) {
	var found card
	content, err := os.ReadFile(f.card())
	return found, err == nil && json.Unmarshal(content, &found) == nil && found.URL != ""
}

// current reports whether a sidecar is of this version, and no older a build of it.
func (c card) current() bool {
	return c.Format == cardFormat && c.Version == version && c.Built >= builtAt()
}

// withSidecar runs a first request, which must be safe to repeat, on the shared
// sidecar. It starts one if there is none, and replaces one that is not current.
func withSidecar(ctx context.Context, first func(*httpapi.Client) error) error {
	return withUsableSidecar(ctx, card.current, first)
}

// isRefusal tells the answer of a working sidecar from a failure to reach one.
func isRefusal(err error) bool {
	var refusal *model.Problem
	return errors.As(err, &refusal) && refusal.Code != httpapi.Unauthorized
}

func withUsableSidecar(ctx context.Context, usable func(card) bool, first func(*httpapi.Client) error) error {
	dirs, err := state.Locate(os.Environ())
	if err != nil {
		return err
	}
	files := sharedFilesOf(dirs)
	try := func() (answered bool, err error) {
		found, exists := files.read()
		if !exists || !usable(found) {
			return false, nil
		}
		err = first(httpapi.NewClient(found.Address))
		if errors.Is(err, os.ErrPermission) { // it may well be working, for callers outside this sandbox
			return true, fmt.Errorf("this command may not connect to the sidecar; run it outside the sandbox: %w", err)
		}
		return err == nil || isRefusal(err) || ctx.Err() != nil, err
	}
	answered, err := try()
	if answered {
		return err
	}

	if _, err := dirs.Sub("run"); err != nil {
		return err
	}
	starting := flock.New(filepath.Join(files.dir, "start.lock"))
	if _, err := starting.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer func() { _ = starting.Unlock() }()
	answered, err = try()
	if answered { // another command was quicker
		return err
	}
	if _, err := files.stop(ctx); err != nil {
		return err
	}
	address, err := files.start(dirs)
	if err != nil {
		return err
	}
	return first(httpapi.NewClient(address))
}

// sidecarProcess leaves the sidecar an orphan where there is a shell to do that,
// since some MCP clients end every descendant of their server.
func sidecarProcess() (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil || !root.Executable(self) { // an upgrade has taken this version's folder away
		self, err = exec.LookPath(os.Args[0])
	}
	if err != nil {
		return nil, err
	}
	const shell = "/bin/sh"
	if !root.Executable(shell) {
		return exec.Command(self, "sidecar", "--shared"), nil
	}
	return exec.Command(shell, "-c", `exec "$0" sidecar --shared &`, self), nil
}

// withholdDescriptors keeps what our caller has left open from the sidecar, which would hold
// that caller's pipes and locks for as long as it lives.
func withholdDescriptors() {
	open, _ := os.ReadDir("/dev/fd") // without the list they stay open
	for _, entry := range open {
		fd, err := strconv.Atoi(entry.Name())
		if err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

// start is the one child without a lease: it must outlive the command, and ends itself when idle.
func (f sharedFiles) start(dirs state.Dirs) (httpapi.Address, error) {
	var address httpapi.Address
	sidecar, err := sidecarProcess()
	if err != nil {
		return address, err
	}
	logPath := filepath.Join(f.dir, "sidecar.log")
	log, err := os.OpenFile(logPath, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return address, err
	}
	defer func() { _ = log.Close() }()
	sidecar.Dir, sidecar.Stderr, sidecar.SysProcAttr = "/", log, &syscall.SysProcAttr{Setsid: true}
	sidecar.Env = root.Env(os.Environ()).With("CODEINTEL_HOME", dirs.Home).With("CODEINTEL_TOOLS", dirs.Tools)
	withholdDescriptors()
	output, err := sidecar.StdoutPipe()
	if err == nil {
		err = sidecar.Start()
	}
	if err != nil {
		return address, fmt.Errorf("the sidecar did not start: %w", err)
	}
	line, _ := bufio.NewReader(output).ReadBytes('\n')
	safe.Go(func() { _ = sidecar.Wait() })
	if json.Unmarshal(line, &address) != nil {
		return address, whyNotStarted(logPath)
	}
	return address, nil
}

// stop ends the running sidecar, if any, and returns once all that it ran is gone.
func (f sharedFiles) stop(ctx context.Context) (wasRunning bool, err error) {
	life := f.life()
	defer func() { _ = life.Unlock() }()
	if free, err := life.TryLock(); free || errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, handOverLimit)
	defer cancel()
	found, exists := f.read()
	if !exists || found.Format != cardFormat ||
		httpapi.NewClient(found.Address).Do(ctx, http.MethodPost, "/v1/shutdown", nil, nil) != nil {
		if ctx.Err() == nil { // of a frozen one, the card is the only record
			_ = os.Remove(f.card()) // a sidecar of any version ends when its card is gone
		}
	}
	if _, err := life.TryLockContext(ctx, lockRetry); err != nil {
		holder := "the process that holds " + life.Path()
		if found.Pid > 0 {
			holder = fmt.Sprintf("process %d", found.Pid)
		}
		return true, fmt.Errorf(
			"the sidecar (%s) does not stop; kill it: its servers end with it, and the next command recovers any edit",
			holder,
		)
	}
	return true, nil
}

// stopSidecar ends the shared sidecar of the user's state folder.
func stopSidecar(ctx context.Context) (wasRunning bool, err error) {
	dirs, err := state.Locate(os.Environ())
	if err != nil {
		return false, err
	}
	return sharedFilesOf(dirs).stop(ctx)
}

// sidecarRuns reports whether a shared sidecar is alive.
func sidecarRuns() bool {
	dirs, err := state.Locate(os.Environ())
	if err != nil {
		return false
	}
	found, exists := sharedFilesOf(dirs).read()
	return exists && syscall.Kill(found.Pid, 0) == nil
}

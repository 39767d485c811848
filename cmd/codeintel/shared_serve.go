package main

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"codeintel/core"
	"codeintel/httpapi"
	"codeintel/internal/safe"
	"codeintel/internal/stamp"
	"codeintel/internal/state"
	"codeintel/internal/text"
)

const (
	// defaultIdleExit outlasts a proposal, which lives only in the sidecar.
	defaultIdleExit = 15 * time.Minute
	idleExitSetting = "CODEINTEL_IDLE_EXIT_SECONDS"
	handOverLimit   = 20 * time.Second
	lockRetry       = 5 * time.Millisecond
	// maxSocketPath is the shortest limit of the systems that we run on.
	maxSocketPath = 103
)

// sharedFiles names the files by which commands find their sidecar.
type sharedFiles struct{ dir string }

func sharedFilesOf(dirs state.Dirs) sharedFiles { return sharedFiles{filepath.Join(dirs.Home, "run")} }

func (f sharedFiles) card() string { return filepath.Join(f.dir, "sidecar.json") }

// life is locked for as long as a sidecar lives.
func (f sharedFiles) life() *flock.Flock { return flock.New(filepath.Join(f.dir, "sidecar.lock")) }

const cardFormat = 1

// card is the content of sidecar.json.
type card struct {
	Format int `json:"format"`
	httpapi.Address
	Pid int `json:"pid"`
	// Built is the binary's modification time, by which a newer one knows to take over.
	Built int64 `json:"built"`
}

func builtAt() int64 {
	if self, err := os.Executable(); err == nil {
		if info, err := os.Stat(self); err == nil {
			return info.ModTime().UnixNano()
		}
	}
	return 0
}

// socket lies in the state folder unless that path is too long for one.
func (f sharedFiles) socket() (string, error) {
	path := filepath.Join(f.dir, "sidecar.sock")
	if len(path) <= maxSocketPath {
		return path, nil
	}
	dir := "/tmp/codeintel-" + strconv.Itoa(os.Getuid())
	_ = os.Mkdir(dir, 0o700) // checked below
	info, err := os.Lstat(dir)
	if err != nil || info.Mode() != fs.ModeDir|0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s is not a private folder of yours; remove it, or set CODEINTEL_HOME to a shorter path", dir)
	}
	return filepath.Join(dir, text.Digest([]byte(f.dir))[:24]+".sock"), nil
}

// serveShared serves the user's commands until it is stopped, idle, or its card is gone.
func serveShared(ctx context.Context, server *httpapi.Server) error {
	files := sharedFilesOf(server.Host.Dirs)
	life := files.life()
	waiting, cancel := context.WithTimeout(ctx, handOverLimit)
	defer cancel()
	if _, err := life.TryLockContext(waiting, lockRetry); err != nil {
		return fmt.Errorf("another sidecar holds %s and does not answer (%w); run `codeintel stop`", life.Path(), err)
	}
	defer func() { _ = life.Unlock() }()
	socket, err := files.socket()
	if err != nil {
		return err
	}
	listener, url, err := httpapi.Listen("unix:" + socket)
	if err != nil {
		return err
	}
	mine := card{Format: cardFormat, Address: httpapi.Address{URL: url, Token: server.Token, Version: version}, Pid: os.Getpid(), Built: builtAt()}
	if err := state.WriteFile(files.card(), core.Encode(mine)); err != nil {
		_ = listener.Close()
		return err
	}
	defer func() { _ = os.Remove(files.card()) }()
	written := stamp.OfAll(files.card())
	announce(server, url)

	var calls, lastCall atomic.Int64
	lastCall.Store(time.Now().UnixNano())
	cardStands := func() bool { return stamp.OfAll(files.card()) == written }
	idleFor := func() time.Duration {
		if calls.Load() > 0 {
			return 0
		}
		return time.Since(time.Unix(0, lastCall.Load()))
	}
	safe.Go(func() { watchIdle(ctx, cardStands, server.Shutdown, idleFor) })
	handler := server.Handler()
	return server.Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		calls.Add(1)
		defer calls.Add(-1)
		defer func() { lastCall.Store(time.Now().UnixNano()) }()
		handler.ServeHTTP(w, request)
	}))
}

func watchIdle(ctx context.Context, cardStands func() bool, stop func(), idleFor func() time.Duration) {
	limit := defaultIdleExit
	if seconds, err := strconv.Atoi(os.Getenv(idleExitSetting)); err == nil && seconds > 0 {
		limit = time.Duration(seconds) * time.Second
	}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for idleFor() < limit && cardStands() {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
	stop()
}

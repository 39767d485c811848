package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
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
	handOverLimit = 20 * time.Second
	lockRetry     = 5 * time.Millisecond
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
		return "", fmt.Errorf(
			"%s is not a private folder of yours; remove it, or set CODEINTEL_HOME to a shorter path", dir)
	}
	return filepath.Join(dir, text.Digest([]byte(f.dir))[:24]+".sock"), nil
}

// serveShared serves the user's commands, hooks and MCP servers until it is stopped, idle, or its card is gone.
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
	address := httpapi.Address{URL: url, Token: server.Token, Version: version}
	mine := card{Format: cardFormat, Address: address, Pid: os.Getpid(), Built: builtAt()}
	if err := state.WriteFile(files.card(), core.Encode(mine)); err != nil {
		_ = listener.Close()
		return err
	}
	defer func() { _ = os.Remove(files.card()) }()
	written := stamp.OfAll(files.card())
	announce(server, url)

	users := newActivity()
	cardStands := func() bool { return stamp.OfAll(files.card()) == written }
	safe.Go(func() {
		users.awaitEnd(ctx, cardStands)
		server.Shutdown()
	})
	return server.Serve(ctx, listener, users.counting(server.Handler()))
}

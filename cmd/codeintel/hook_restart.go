package main

import (
	"os"
	"path/filepath"
	"strconv"
	"time"

	"codeintel/internal/state"
	"codeintel/internal/text"
)

// The memory of a turn ends with the sidecar, and the next one takes what it finds for the turn's
// start. So each open turn has a file that names the sidecar in which it began.

const (
	// turnFileLifetime is for the files of conversations that were killed.
	turnFileLifetime = 24 * time.Hour
	restartedText    = "incomplete: the background process was restarted in this turn, so the edits before that " +
		"were not followed; `codeintel check --since HEAD` lists every new error"
)

type turnFile struct{ path, sidecar string }

func turnFileOf(owner string) turnFile {
	dirs, err := state.Locate(os.Environ())
	if err != nil {
		return turnFile{} // the hook has failed with that
	}
	files := sharedFilesOf(dirs)
	running, _ := files.read() // without one, no turn began in it
	return turnFile{filepath.Join(files.dir, "turns", text.Digest([]byte(owner))), strconv.Itoa(running.Pid)}
}

func (f turnFile) begin() error {
	folder := filepath.Dir(f.path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	others, _ := os.ReadDir(folder) // then they stay
	for _, other := range others {
		info, err := other.Info()
		if err == nil && time.Since(info.ModTime()) > turnFileLifetime {
			_ = os.Remove(filepath.Join(folder, other.Name())) // another hook may have been quicker
		}
	}
	return os.WriteFile(f.path, []byte(f.sidecar), 0o600)
}

// restart is what to say if the turn began in another sidecar.
func (f turnFile) restart() hookReply {
	began, err := os.ReadFile(f.path)
	if err != nil || len(began) == 0 || string(began) == f.sidecar {
		return hookReply{}
	}
	return hookReply{text: restartedText, alarming: true}
}

func (f turnFile) end() { _ = os.Remove(f.path) } // there may be none

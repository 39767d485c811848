package main

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codeintel/edits"
	"codeintel/httpapi"
	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/toolchain"
)

// healthLimit is how long a living sidecar may take to say so.
const healthLimit = 5 * time.Second

func (d *doctor) programs() {
	if node, err := toolchain.FindNode(d.ctx, d.config.Node, d.project, d.host.Env); err != nil {
		d.fault("node", "%v", err)
	} else {
		d.fine("node", "%s at %s", node.Version, node.Path)
	}
	const noGit = "not on PATH, so nothing can be compared with a commit; install git"
	_, inCheckout := root.Nearest(d.project.String(), "/", ".git")
	switch path, found := d.project.LookPath("git", d.host.Env); {
	case found:
		d.fine("git", "at %s", path)
	case inCheckout:
		d.fault("git", noGit)
	default:
		d.fine("git", noGit+" before working in a checkout")
	}
	for _, language := range catalog.Languages() {
		for _, server := range language.Servers {
			program, own := server.Program()
			if !own || slices.ContainsFunc(d.findings, func(row finding) bool { return row.Item == program.Name }) {
				continue
			}
			if paths := toolchain.Candidates(program, d.project, d.host.Env); len(paths) > 0 {
				d.fine(program.Name, "your own, at %s", paths[0])
			}
		}
	}
}

func (d *doctor) installedTools() {
	for _, tool := range d.host.Tools.Status() {
		if drift := d.host.Tools.Drift(tool.Name); drift != "" {
			d.fault(tool.Name, "differs from its pin, %s (%s); run `codeintel tools repair`", tool.Version, drift)
		} else if tool.Installed {
			d.fine(tool.Name, "%s, as pinned", tool.Version)
		}
	}
}

// missingTools faults npm, pip and the tools folder only where a default tool still needs them.
func (d *doctor) missingTools() {
	store := toolchain.New(d.host.Dirs, d.project.SafeEnv(d.host.Env))
	missing := slices.DeleteFunc(store.Status(), func(tool toolchain.ToolStatus) bool {
		return !tool.Default || tool.Installed || store.Drift(tool.Name) != ""
	})
	for _, tool := range missing {
		if err := store.Obstacle(d.ctx, tool); err != nil {
			d.fault(tool.Name, "%s cannot be had: %v", tool.Version, err)
		} else {
			d.fine(tool.Name, "%s is not installed; first use does that, or `codeintel tools install`", tool.Version)
		}
	}
	if len(missing) == 0 {
		return
	}
	if err := tryWriting(store.Location()); err != nil {
		d.fault("tools folder", "%s cannot be written (%v); set CODEINTEL_TOOLS to a writable one", store.Location(), err)
	}
}

// tryWriting writes a byte in dir, or in the nearest folder above it that exists, and leaves nothing.
func tryWriting(dir string) error {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return tryWriting(filepath.Dir(dir))
	}
	probe, err := os.CreateTemp(dir, ".codeintel-doctor-")
	if err != nil {
		return errors.Unwrap(err) // without the probe's name
	}
	_, err = probe.WriteString("\n")
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}

func (d *doctor) stateFolder() (usable bool) {
	home := d.host.Dirs.Home
	if err := tryWriting(home); err != nil {
		d.fault(
			"state",
			"%s cannot be written (%v); correct its permissions, free some space, or set CODEINTEL_HOME to another folder",
			home,
			err,
		)
		return false
	}
	d.fine("state", "%s", home)
	return true
}

func (d *doctor) journals() {
	journals, err := edits.NewJournal(edits.Disk{}, d.host.Dirs.Home).List(d.ctx)
	if err != nil {
		d.fault("journal", "%v", err)
	}
	for _, journal := range journals {
		if journal.State != edits.Active {
			d.fault(
				"journal",
				"%s: %s; run `codeintel recover`",
				journal.Journal,
				strings.TrimSuffix(string(journal.State)+": "+journal.Reason, ": "),
			)
		}
	}
}

func (d *doctor) sidecar() {
	files := sharedFilesOf(d.host.Dirs)
	found, exists := files.read()
	life := files.life()
	free, err := life.TryLock()
	_ = life.Unlock()
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		d.fault("sidecar", "%v; remove %s", err, files.dir)
	case (free || err != nil) && exists:
		d.fine(
			"sidecar",
			"process %d died, and %s may say why; the next command starts another",
			found.Pid,
			filepath.Join(files.dir, "sidecar.log"),
		)
	case free || err != nil:
		d.fine("sidecar", "not running; the next command starts it")
	case !exists:
		d.fine("sidecar", "starting or stopping")
	default:
		ctx, cancel := context.WithTimeout(d.ctx, healthLimit)
		defer cancel()
		client := httpapi.NewClient(found.Address)
		defer client.Close()
		if err := client.Do(ctx, http.MethodGet, "/v1/health", nil, nil); err != nil {
			d.fault(
				"sidecar",
				"process %d does not answer (%v); run `kill -9 %[1]d`, and its servers end with it",
				found.Pid,
				err,
			)
		} else {
			d.fine("sidecar", "process %d, version %s", found.Pid, found.Version)
		}
	}
}

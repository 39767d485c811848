// Package state places codeintel's own files. They are private to the user, and
// a reader sees a file's old bytes or its new ones, never a mix.
package state

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

// Dirs are the folders that codeintel writes to.
type Dirs struct {
	Home  string // grants, journals, indexes, the user's config.yaml
	Tools string // downloaded tools, which several homes may share
}

// Locate reads CODEINTEL_HOME and CODEINTEL_TOOLS. It creates no folder.
func Locate(env root.Env) (Dirs, error) {
	home := env.Get("CODEINTEL_HOME")
	switch {
	case home != "":
	case filepath.IsAbs(env.Get("XDG_STATE_HOME")):
		home = filepath.Join(env.Get("XDG_STATE_HOME"), "codeintel")
	case env.Get("HOME") == "":
		return Dirs{}, model.Problemf(model.InvalidConfig, "HOME is not set; set CODEINTEL_HOME to a private folder")
	case runtime.GOOS == "darwin":
		home = filepath.Join(env.Get("HOME"), "Library", "Application Support", "codeintel")
	default:
		home = filepath.Join(env.Get("HOME"), ".local", "state", "codeintel")
	}
	tools := env.Get("CODEINTEL_TOOLS")
	if tools == "" {
		tools = filepath.Join(home, "tools")
	}
	home, homeErr := resolve(home, "CODEINTEL_HOME")
	tools, toolsErr := resolve(tools, "CODEINTEL_TOOLS")
	return Dirs{Home: home, Tools: tools}, cmp.Or(homeErr, toolsErr, checkPrivate(home))
}

func resolve(dir, variable string) (string, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = root.Canonical(resolved)
	}
	if err != nil {
		return "", model.Problemf(model.InvalidConfig,
			"the folder %s cannot be reached (%v); set %s to a writable one", dir, err, variable)
	}
	return resolved, nil
}

// Sub returns a private folder under Home, creating it if need be.
func (d Dirs) Sub(parts ...string) (string, error) {
	dir := filepath.Join(append([]string{d.Home}, parts...)...)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", model.Problemf(model.InvalidConfig,
			"the state folder cannot be made (%v); set CODEINTEL_HOME to a writable one", err)
	}
	return dir, nil
}

// WriteFile replaces path durably, with mode 0600.
func WriteFile(path string, content []byte) error {
	dir := filepath.Dir(path)
	temp, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = temp.Write(content)
	err = errors.Join(err, temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

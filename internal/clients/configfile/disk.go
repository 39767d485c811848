package configfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"codeintel/internal/text"
)

const maxBytes = 64 << 20

// Content is what a file holds.
type Content struct {
	Text   string
	Exists bool
}

// Read gives no error for a file that does not exist.
func Read(path string) (Content, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return Content{}, nil
	}
	raw, err := text.ReadBytes(path, maxBytes)
	if err != nil {
		return Content{}, err
	}
	content := Content{Text: string(raw), Exists: true}
	if strings.ContainsRune(content.Text, 0) {
		return Content{}, errors.New("it is saved as UTF-16 or is binary, and must be UTF-8")
	}
	return content, nil
}

// Replace puts one content in the place of another, at a path without links. A file keeps its mode
// and owner, and a new one gets newMode less the umask.
func Replace(path string, old, content Content, newMode fs.FileMode) error {
	info, _ := os.Stat(path) // nil for a new file; writing reports any other problem
	if info != nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	if !content.Exists {
		return whileUnchanged(path, old, func() error { return os.Remove(path) })
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if info != nil {
		newMode = 0o600 // until it has the old file's owner
	}
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text())
	err := write(draft, os.O_CREATE|os.O_EXCL, newMode, content.Text)
	if err == nil && info != nil && !canStandIn(draft, info) {
		return overwrite(path, draft, old, content)
	}
	if err == nil {
		err = whileUnchanged(path, old, func() error { return os.Rename(draft, path) })
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have been made
	}
	return err
}

// canStandIn gives a draft the owner and mode of a file. No draft can replace a file with several names.
func canStandIn(draft string, like fs.FileInfo) bool {
	stat := like.Sys().(*syscall.Stat_t)
	if stat.Nlink > 1 {
		return false
	}
	err := os.Chown(draft, int(stat.Uid), int(stat.Gid))
	if err == nil {
		err = os.Chmod(draft, like.Mode())
	}
	return err == nil
}

// overwrite writes in place. The draft stays if that fails half way.
func overwrite(path, draft string, old, content Content) error {
	err := whileUnchanged(path, old, func() error { return write(path, 0, 0, content.Text) })
	if now, _ := Read(path); err != nil && now != old {
		return errors.Join(err, errors.New("the whole new text is in "+draft))
	}
	return errors.Join(err, os.Remove(draft))
}

// whileUnchanged protects what a running client has written since the file was read.
func whileUnchanged(path string, old Content, change func() error) error {
	now, err := Read(path)
	if err != nil {
		return err
	}
	if now != old {
		return errors.New("another program has just changed it; run this again")
	}
	return change()
}

func write(path string, flags int, mode fs.FileMode, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err == nil {
		err = file.Truncate(int64(len(content)))
	}
	return errors.Join(err, file.Sync(), file.Close())
}

package edits

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"codeintel/internal/root"
)

// Disk is the real file system.
type Disk struct{}

// Exists implements FileSystem.
func (Disk) Exists(path string) (bool, error) {
	dir, err := root.Canonical(filepath.Dir(path))
	if errors.Is(err, syscall.ENOTDIR) || err == nil && dir != filepath.Dir(path) {
		return false, errNotPlain
	}
	if err == nil {
		_, err = os.Lstat(path)
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return false, errNotPlain
	}
	return err == nil, ignoreAbsent(err)
}

// Read implements FileSystem.
func (d Disk) Read(path string, limit int) ([]byte, Attributes, error) {
	if _, err := d.Exists(path); err != nil {
		return nil, Attributes{}, err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENXIO) {
		err = errNotPlain
	}
	if err != nil {
		return nil, Attributes{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, Attributes{}, err
	}
	if !info.Mode().IsRegular() {
		return nil, Attributes{}, errNotPlain
	}
	var content []byte
	if info.Size() <= int64(limit) {
		content, err = io.ReadAll(io.LimitReader(file, int64(limit)+1))
	}
	if max(info.Size(), int64(len(content))) > int64(limit) {
		return nil, Attributes{}, fmt.Errorf("%w of %d bytes", errTooLarge, limit)
	}
	stat := info.Sys().(*syscall.Stat_t)
	uid, gid := int(stat.Uid), int(stat.Gid)
	return content, Attributes{
		Mode: info.Mode(), UID: uid, GID: gid, Extended: extendedAttributes(path),
		InPlace:  stat.Nlink > 1 || !canGive(uid, gid) || !writable(filepath.Dir(path)),
		ReadOnly: !writable(path),
	}, err
}

func writable(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// canGive reports whether this process can make a file with that owner and group.
func canGive(uid, gid int) bool {
	groups, _ := os.Getgroups()
	return os.Geteuid() == 0 || uid == os.Geteuid() && (gid == os.Getegid() || slices.Contains(groups, gid))
}

// extendedAttributes holds access lists and labels too. It is empty on a file
// system that has none.
func extendedAttributes(path string) map[string][]byte {
	read := func(into func([]byte) (int, error)) []byte {
		size, err := into(nil)
		if err != nil || size <= 0 {
			return nil
		}
		buffer := make([]byte, size)
		if size, err = into(buffer); err != nil {
			return nil
		}
		return buffer[:size]
	}
	attributes := map[string][]byte{}
	names := read(func(buffer []byte) (int, error) { return unix.Listxattr(path, buffer) })
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		attributes[name] = read(func(buffer []byte) (int, error) { return unix.Getxattr(path, name, buffer) })
	}
	return attributes
}

// Create implements FileSystem.
func (Disk) Create(path string, content []byte, like *Attributes) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = 0o600 // nobody else reads it until it has its real owner and mode
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil && like != nil {
		err = imitate(file, like)
	}
	return errors.Join(err, file.Close())
}

// imitate changes only what differs, since some mounts refuse any such call.
func imitate(file *os.File, like *Attributes) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	stat := info.Sys().(*syscall.Stat_t)
	if (int(stat.Uid) != like.UID || int(stat.Gid) != like.GID) && like.UID >= 0 && canGive(like.UID, like.GID) {
		if err := file.Chown(like.UID, like.GID); err != nil {
			return err
		}
	}
	for name, value := range like.Extended {
		// The system gives a new file its own labels, and may not let us set them.
		err := unix.Setxattr(file.Name(), name, value, 0)
		if err != nil && !strings.HasPrefix(name, "security.") && !strings.HasPrefix(name, "com.apple.") {
			return &fs.PathError{Op: "keep attribute " + name + " of", Path: file.Name(), Err: err}
		}
	}
	if info.Mode() == like.Mode {
		return nil
	}
	return file.Chmod(like.Mode) // last, since a change of owner clears set-id bits
}

// Overwrite implements FileSystem.
func (Disk) Overwrite(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil {
		err = file.Truncate(int64(len(content)))
	}
	return errors.Join(err, file.Close())
}

// Rename implements FileSystem.
func (Disk) Rename(from, to string, mode RenameMode) error {
	if mode == Replacing {
		return os.Rename(from, to)
	}
	err := renameCarefully(from, to, mode)
	// Shared mounts refuse the flags, and some sandboxes the call. A plain rename shows any other cause.
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EPERM) {
		err = errors.ErrUnsupported
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// Remove implements FileSystem.
func (Disk) Remove(path string) error { return os.Remove(path) }

// Mkdir implements FileSystem.
func (Disk) Mkdir(path string, mode fs.FileMode) error { return os.Mkdir(path, mode) }

// Sync implements FileSystem.
func (Disk) Sync(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	err = file.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // shared mounts often cannot sync a folder
	}
	return errors.Join(err, file.Close())
}

// List implements FileSystem.
func (Disk) List(dir string) ([]Entry, error) {
	names, err := os.ReadDir(dir)
	var entries []Entry
	for _, name := range names {
		if info, err := name.Info(); err == nil {
			entries = append(entries, Entry{Name: name.Name(), Size: info.Size(), Modified: info.ModTime()})
		}
	}
	return entries, err
}

// TryLock implements FileSystem.
func (Disk) TryLock(path string) (func(), error) {
	lock := flock.New(path)
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = errLocked
	}
	return func() { _ = lock.Unlock() }, err
}

package node

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"

	"codeintel/internal/lazy"
)

// The inspector's remarks, which a test runner may pass on as comments.
var inspectorNoise = lazy.MustCompile(
	`(?m)^(# |ℹ )?(Debugger (listening|ending) on ws://\S+|For help, see: https://nodejs\.org/\S+|` +
		`\(node:\d+\) Warning: Using the inspector with --test .*(\n\(Use .*)?|` +
		`Debugger attached\.|Waiting for the debugger to disconnect\.\.\.)\n`,
)

// relay turns one of the program's streams into output events of whole characters.
type relay struct {
	adapter  *adapter
	category string
	pending  []byte
}

func (r *relay) Write(p []byte) (int, error) {
	r.pending = append(r.pending, p...)
	whole := len(r.pending)
	for start := whole - 1; start >= max(0, whole-utf8.UTFMax); start-- {
		if utf8.RuneStart(r.pending[start]) {
			if !utf8.FullRune(r.pending[start:]) {
				whole = start
			}
			break
		}
	}
	text := string(r.pending[:whole])
	if strings.Contains(text, "ebugger") || strings.Contains(text, "inspector") || strings.Contains(text, "For help") {
		text = inspectorNoise.ReplaceAllString(text, "")
	}
	if text != "" {
		r.adapter.print(r.category, text)
	}
	r.pending = append(r.pending[:0], r.pending[whole:]...)
	return len(p), nil
}

// drain copies a pipe, and can be made to catch up, so that a stop follows what was printed before it.
type drain struct {
	pipe syscall.RawConn
	to   io.Writer

	mu     sync.Mutex // held from a read until its bytes are passed on
	buffer []byte
}

func newDrain(pipe *os.File, to io.Writer) *drain {
	raw, _ := pipe.SyscallConn() // fails only for a nil file
	return &drain{pipe: raw, to: to, buffer: make([]byte, 1<<20)}
}

// follow returns at the end of the pipe.
func (d *drain) follow() {
	for ended := false; !ended; {
		err := d.pipe.Read(func(fd uintptr) bool {
			n, err := d.copy(fd)
			ended = n <= 0 && !errors.Is(err, syscall.EINTR)
			return !errors.Is(err, syscall.EAGAIN)
		})
		ended = ended || err != nil
	}
}

// catchUp takes one read, since the buffer is as large as a pipe can be.
func (d *drain) catchUp() { _ = d.pipe.Control(func(fd uintptr) { _, _ = d.copy(fd) }) }

func (d *drain) copy(fd uintptr) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	n, err := syscall.Read(int(fd), d.buffer)
	if n > 0 {
		_, _ = d.to.Write(d.buffer[:n])
	}
	return n, err
}

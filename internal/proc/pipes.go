package proc

import (
	"bytes"
	"errors"
	"os"
	"sync"
	"time"
)

// pipeSet remembers both ends of several pipes, so that either side can be closed at once.
type pipeSet struct {
	ours, theirs []*os.File
	err          error
}

func (s *pipeSet) toChild() (theirs, ours *os.File) {
	theirs, ours, err := os.Pipe()
	s.keep(ours, theirs, err)
	return theirs, ours
}

func (s *pipeSet) fromChild() (ours, theirs *os.File) {
	ours, theirs, err := os.Pipe()
	s.keep(ours, theirs, err)
	return ours, theirs
}

func (s *pipeSet) keep(ours, theirs *os.File, err error) {
	s.ours, s.theirs, s.err = append(s.ours, ours), append(s.theirs, theirs), errors.Join(s.err, err)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// drainDeadline bounds the wait for a pipe that some unrelated process may hold open.
func drainDeadline() time.Time { return time.Now().Add(2 * time.Second) }

const tailBytes = 4096

// tail keeps the last lines written to it.
type tail struct {
	mu   sync.Mutex
	last []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, p...)
	if extra := len(t.last) - tailBytes; extra > 0 {
		t.last, t.cut = append(t.last[:0], t.last[extra:]...), true
	}
	return len(p), nil
}

// String drops a halved first word, which could be the end of a secret that
// masking would no longer recognise.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	last := t.last
	if t.cut {
		start := bytes.IndexByte(last, '\n')
		if start < 0 {
			start = bytes.IndexByte(last, ' ')
		}
		if start < 0 {
			return ""
		}
		last = last[start+1:]
	}
	return string(bytes.ToValidUTF8(last, []byte("?")))
}

package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"codeintel/internal/frame"
	"codeintel/internal/safe"
)

const (
	// MaxFrameBytes is the largest message accepted from a server.
	MaxFrameBytes = 64 << 20
	// maxUnsentBytes bounds what waits for a server that is not reading.
	maxUnsentBytes = 256 << 20
)

// stream frames messages. Writing only queues, so a server that stops reading
// never blocks the loop that reads from it.
type stream struct {
	in      *bufio.Reader
	out     *os.File
	timeout time.Duration
	fail    func(error)
	wake    chan struct{}
	closed  chan struct{}
	closing sync.Once

	mu     sync.Mutex // guards unsent
	unsent []byte
}

func newStream(in io.Reader, out *os.File, timeout time.Duration, fail func(error)) *stream {
	s := &stream{
		in: bufio.NewReaderSize(in, 64<<10), out: out, timeout: timeout, fail: fail,
		wake: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	safe.Go(s.send) // ends with Close
	return s
}

func (s *stream) WriteObject(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.unsent = append(fmt.Appendf(s.unsent, "Content-Length: %d\r\n\r\n", len(body)), body...)
	jammed := len(s.unsent) > maxUnsentBytes
	s.mu.Unlock()
	if jammed {
		s.fail(errJammed)
		return errJammed
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return nil
}

var errJammed = errors.New("stopped reading its input")

func (s *stream) send() {
	for {
		select {
		case <-s.closed:
			return
		case <-s.wake:
		}
		s.mu.Lock()
		batch := s.unsent
		s.unsent = nil
		s.mu.Unlock()
		_ = s.out.SetWriteDeadline(time.Now().Add(s.timeout))
		_, err := s.out.Write(batch)
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			s.fail(errJammed)
			return
		case err != nil:
			s.fail(io.EOF)
			return
		}
	}
}

func (s *stream) ReadObject(message any) error {
	body, err := s.readFrame()
	if err == nil {
		err = json.Unmarshal(body, message)
		if err != nil {
			err = fmt.Errorf("broke the protocol with a message that is not JSON-RPC (%w)", err)
		}
	}
	if err != nil {
		s.fail(err)
	}
	return err
}

func (s *stream) readFrame() ([]byte, error) {
	length, err := frame.ReadLength(s.in, func(name string) bool { return strings.EqualFold(name, "Content-Type") })
	stray := new(frame.StrayError)
	switch {
	case errors.As(err, &stray):
		return nil, fmt.Errorf("broke the protocol by printing text in place of a header: %w", stray)
	case errors.Is(err, frame.ErrLength) || length > MaxFrameBytes:
		return nil, fmt.Errorf("broke the protocol with a message length that is not between 0 and %d", MaxFrameBytes)
	case err != nil:
		return nil, err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, io.EOF
	}
	return body, nil
}

func (s *stream) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return nil
}

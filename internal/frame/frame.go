// Package frame reads the header that LSP and DAP both put before each message.
// It knows nothing of what follows.
package frame

import (
	"bufio"
	"errors"
	"io"
	"strconv"
	"strings"
)

// StrayError holds a line that stood in place of a header.
type StrayError struct{ Line string }

func (e *StrayError) Error() string { return e.Line }

// ErrLength means that the announced length is no count of bytes.
var ErrLength = errors.New("the message's length is not a count of bytes")

// ReadLength reads a header and returns the length of its message. Fields other
// than the length must pass skip. The stream's end, anywhere, is io.EOF.
func ReadLength(reader *bufio.Reader, skip func(name string) bool) (int, error) {
	length := -1
	for {
		raw, err := reader.ReadSlice('\n')
		endless := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !endless {
			return 0, io.EOF
		}
		line := strings.TrimSpace(string(raw))
		name, value, isField := strings.Cut(line, ":")
		switch {
		case endless:
			return 0, &StrayError{line}
		case line == "" && length >= 0:
			return length, nil
		case strings.EqualFold(name, "Content-Length"):
			if length, err = strconv.Atoi(strings.TrimSpace(value)); err != nil || length < 0 {
				return 0, ErrLength
			}
		case line != "" && (!isField || !skip(name)):
			return 0, &StrayError{line}
		}
	}
}

package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// MaxFrameBytes is the largest message that is decoded.
const MaxFrameBytes = 8 << 20

// ErrFraming means that the other side does not speak the protocol.
var ErrFraming = errors.New("not a Debug Adapter Protocol message")

// readMessage stands in for go-dap's reader, to which one huge value is fatal:
// here it fails only the request that asked for it.
func readMessage(reader *bufio.Reader) (Message, error) {
	length, err := readHeader(reader)
	if err != nil {
		return Message{}, err
	}
	if length > MaxFrameBytes {
		return skipMessage(reader, length)
	}
	content := make([]byte, length)
	if _, err := io.ReadFull(reader, content); err != nil {
		return Message{}, ErrClosed
	}
	var message Message
	if err := json.Unmarshal(content, &message); err != nil {
		return Message{}, fmt.Errorf("%w: %w", ErrFraming, err)
	}
	return message, nil
}

func readHeader(reader *bufio.Reader) (int, error) {
	length := -1
	for {
		raw, err := reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, fmt.Errorf("%w: a header line has no end", ErrFraming)
		} else if err != nil {
			return 0, ErrClosed
		}
		line := strings.TrimSpace(string(raw))
		name, value, isHeader := strings.Cut(line, ":")
		switch {
		case line == "" && length >= 0:
			return length, nil
		case strings.EqualFold(name, "Content-Length"):
			if length, err = strconv.Atoi(strings.TrimSpace(value)); err != nil || length < 0 {
				return 0, fmt.Errorf("%w: %s", ErrFraming, line)
			}
		case line != "" && (!isHeader || strings.Contains(name, " ")):
			return 0, fmt.Errorf("%w: %s", ErrFraming, line)
		}
	}
}

var requestSeq = regexp.MustCompile(`[{,]\s*"request_seq"\s*:\s*(\d+)`)

// skipMessage finds the request that a message answers at either end of it.
func skipMessage(reader *bufio.Reader, length int) (Message, error) {
	const edge = 512
	ends := make([]byte, 2*edge)
	_, headErr := io.ReadFull(reader, ends[:edge])
	_, middleErr := reader.Discard(length - 2*edge)
	if _, err := io.ReadFull(reader, ends[edge:]); errors.Join(headErr, middleErr, err) != nil {
		return Message{}, ErrClosed
	}
	message := Message{Type: "response", Message: fmt.Sprintf("the reply has %d bytes, over the limit of %d", length, MaxFrameBytes)}
	if match := requestSeq.FindSubmatch(ends); match != nil {
		message.RequestSeq, _ = strconv.Atoi(string(match[1]))
	}
	return message, nil
}

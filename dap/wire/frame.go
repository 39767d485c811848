package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"codeintel/internal/frame"
	"codeintel/internal/lazy"
)

// MaxFrameBytes is the largest message that is decoded.
const MaxFrameBytes = 8 << 20

// ErrFraming means that the other side does not speak the protocol.
var ErrFraming = errors.New("not a Debug Adapter Protocol message")

// readMessage stands in for go-dap's reader, to which one huge value is fatal:
// here it fails only the request that asked for it.
func readMessage(reader *bufio.Reader) (Message, error) {
	length, err := frame.ReadLength(reader, func(name string) bool { return !strings.Contains(name, " ") })
	switch {
	case errors.Is(err, io.EOF):
		return Message{}, ErrClosed
	case err != nil:
		return Message{}, fmt.Errorf("%w: %w", ErrFraming, err)
	case length > MaxFrameBytes:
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

var requestSeq = lazy.MustCompile(`[{,]\s*"request_seq"\s*:\s*(\d+)`)

// skipMessage finds the request that a message answers at either end of it.
func skipMessage(reader *bufio.Reader, length int) (Message, error) {
	const edge = 512
	ends := make([]byte, 2*edge)
	_, headErr := io.ReadFull(reader, ends[:edge])
	_, middleErr := reader.Discard(length - 2*edge)
	if _, err := io.ReadFull(reader, ends[edge:]); errors.Join(headErr, middleErr, err) != nil {
		return Message{}, ErrClosed
	}
	message := Message{
		Type:    "response",
		Message: fmt.Sprintf("the reply has %d bytes, over the limit of %d", length, MaxFrameBytes),
	}
	if match := requestSeq.FindSubmatch(ends); match != nil {
		message.RequestSeq, _ = strconv.Atoi(string(match[1]))
	}
	return message, nil
}

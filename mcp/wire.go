package mcp

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"codeintel/core"
)

const maxLineBytes = 16 << 20

// JSON-RPC error codes.
const (
	parseError     = -32700
	invalidRequest = -32600
	unknownMethod  = -32601
	refused        = -32000
)

type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *failure        `json:"error,omitempty"`
}

type failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// writer puts whole lines on the output, one at a time.
type writer struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *writer) reply(id json.RawMessage, result any, err *failure) {
	line := append(core.Encode(response{Version: "2.0", ID: id, Result: result, Error: err}), '\n')
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = w.out.Write(line) // a client that has gone also closes our input
}

// readLine returns the next line, or tooLong after skipping it.
func readLine(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(part) > maxLineBytes; !tooLong {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

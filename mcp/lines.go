package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/internal/safe"
	"codeintel/internal/text"
)

const (
	maxLineBytes = 16 << 20
	// lastRepliesLimit is how long the end of the input is held back for requests that are as good as answered.
	lastRepliesLimit = 500 * time.Millisecond
)

// lines is the SDK's transport on standard streams. The SDK's own ends the session
// at a line that it cannot read; this one answers with an error, and reads on.
type lines struct {
	in       io.Reader
	messages chan jsonrpc.Message // closed at the end of the input
	closed   chan struct{}
	closing  sync.Once

	mu   sync.Mutex // guards out and owed
	out  io.Writer
	owed map[jsonrpc.ID]*unanswered
}

// unanswered is a request of the client's.
type unanswered struct {
	method    string
	cancelled bool
	replied   chan struct{}
}

func newLines(in io.Reader, out io.Writer) *lines {
	return &lines{
		in: in, out: out, messages: make(chan jsonrpc.Message), closed: make(chan struct{}),
		owed: map[jsonrpc.ID]*unanswered{},
	}
}

// Connect implements sdk.Transport. Its goroutine may stay blocked on the input until the process ends.
func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	safe.Go(l.readAll)
	return l, nil
}

func (l *lines) SessionID() string { return "" }

func (l *lines) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, more := <-l.messages:
		if more {
			return message, nil
		}
	case <-l.closed:
	case <-ctx.Done():
	}
	return nil, io.EOF
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	response, isResponse := message.(*jsonrpc.Response)
	if isResponse && l.owed[response.ID] != nil {
		request := l.owed[response.ID]
		delete(l.owed, response.ID)
		defer close(request.replied)
		if request.cancelled { // the client has forgotten it
			return nil
		}
	}
	_, err = l.out.Write(append(line, '\n'))
	return err
}

func (l *lines) readAll() {
	defer close(l.messages)
	in := bufio.NewReaderSize(l.in, 64<<10)
	for {
		line, tooLong, err := readLine(in)
		if message := l.decode(line, tooLong); message != nil {
			l.noteOwed(message)
			select {
			case l.messages <- message:
			case <-l.closed:
				return
			}
		}
		if err != nil {
			l.awaitOwed()
			return
		}
	}
}

// decode returns a line's message. For a line that has none it returns nil, and tells the client.
func (l *lines) decode(line []byte, tooLong bool) jsonrpc.Message {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(text.BOM)))
	switch {
	case tooLong:
		l.refuse(jsonrpc.CodeParseError, "Parse error: the line is over 16 MiB")
	case len(line) == 0:
	case !json.Valid(line) || !utf8.Valid(line):
		l.refuse(jsonrpc.CodeParseError, "Parse error: send one JSON-RPC message per line, in UTF-8")
	default:
		message, err := jsonrpc.DecodeMessage(line)
		if err == nil {
			return message
		}
		l.refuse(jsonrpc.CodeInvalidRequest, "Invalid Request: send one JSON-RPC 2.0 object per line")
	}
	return nil
}

func (l *lines) refuse(code int, message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A client that has gone also closes our input.
	_, _ = fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
}

func (l *lines) noteOwed(message jsonrpc.Message) {
	request, isRequest := message.(*jsonrpc.Request)
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case !isRequest:
	case request.IsCall():
		l.owed[request.ID] = &unanswered{method: request.Method, replied: make(chan struct{})}
	case request.Method == "notifications/cancelled":
		var params sdk.CancelledParams
		_ = json.Unmarshal(request.Params, &params) // then it names no request
		id, err := jsonrpc.MakeID(params.RequestID)
		if err == nil && l.owed[id] != nil {
			l.owed[id].cancelled = true
		}
	}
}

// awaitOwed lets a handshake that is piped in be answered: the SDK writes nothing after the input's end.
func (l *lines) awaitOwed() {
	l.mu.Lock()
	var replies []chan struct{}
	for _, request := range l.owed {
		if request.method != methodCall { // those are aborted
			replies = append(replies, request.replied)
		}
	}
	l.mu.Unlock()
	limit := time.After(lastRepliesLimit)
	for _, replied := range replies {
		select {
		case <-replied:
		case <-limit:
			return
		}
	}
}

// readLine returns the next line, or tooLong after skipping it.
func readLine(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	for {
		part, err := in.ReadSlice('\n')
		tooLong = tooLong || len(line)+len(part) > maxLineBytes
		if !tooLong {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

// Package wire carries Debug Adapter Protocol messages, for clients and adapters
// alike. Bodies stay raw until somebody wants them, so an unknown event breaks
// nothing. Reading never waits for writing, and when the stream ends every waiting
// call ends with it.
package wire

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"codeintel/internal/safe"

	godap "github.com/google/go-dap"
)

// ErrClosed is the error of a call whose stream has ended.
var ErrClosed = errors.New("the connection closed")

// Message is a request, a response or an event.
type Message struct {
	Seq        int             `json:"seq"`
	Type       string          `json:"type"`
	Command    string          `json:"command,omitempty"`
	Event      string          `json:"event,omitempty"`
	Arguments  json.RawMessage `json:"arguments,omitempty"`
	RequestSeq int             `json:"request_seq,omitempty"`
	Success    *bool           `json:"success,omitempty"`
	Message    string          `json:"message,omitempty"`
	Body       json.RawMessage `json:"body,omitempty"`
}

// Refusal is a response that reports failure, in the other side's words.
type Refusal string

func (r Refusal) Error() string { return string(r) }

const queuedWrites = 256

// Conn is one end of a stream. Serve starts its two goroutines, and the end of the
// stream, or Close, ends them.
type Conn struct {
	stream io.ReadWriteCloser
	writes chan []byte
	done   chan struct{}
	once   sync.Once
	err    error // set before done closes

	mu      sync.Mutex // guards seq and waiting; never held during a write
	seq     int
	waiting map[int]chan Message
}

// New wraps a stream. Nothing moves until Serve.
func New(stream io.ReadWriteCloser) *Conn {
	return &Conn{
		stream: stream, writes: make(chan []byte, queuedWrites), done: make(chan struct{}), waiting: map[int]chan Message{},
	}
}

// Serve passes each request and event to handle, in order. Handle must not block.
func (c *Conn) Serve(handle func(Message)) {
	safe.Go(c.write)
	safe.Go(func() { c.fail(safe.Do(func() error { return c.read(handle) })) })
}

func (c *Conn) read(handle func(Message)) error {
	reader := bufio.NewReader(c.stream)
	for {
		message, err := readMessage(reader)
		if err != nil {
			return err
		}
		if message.Type != "response" {
			handle(message)
			continue
		}
		c.mu.Lock()
		reply := c.waiting[message.RequestSeq]
		delete(c.waiting, message.RequestSeq)
		c.mu.Unlock()
		if reply != nil {
			reply <- message
		}
	}
}

// write leaves a broken stream for the reader to report, which may have more to read.
func (c *Conn) write() {
	var frame strings.Builder
	for {
		select {
		case content := <-c.writes:
			// One write a message: a lone header would wait on the peer's delayed acknowledgement.
			frame.Reset()
			_ = godap.WriteBaseMessage(&frame, content)
			_, _ = io.WriteString(c.stream, frame.String())
		case <-c.done:
			return
		}
	}
}

func (c *Conn) fail(err error) {
	c.once.Do(func() {
		c.err = err
		close(c.done)
		_ = c.stream.Close()
	})
}

// Close ends the stream.
func (c *Conn) Close() { c.fail(ErrClosed) }

// Done closes when the stream has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err says why the stream ended. It may be called once Done is closed.
func (c *Conn) Err() error { return c.err }

func (c *Conn) send(ctx context.Context, message Message, reply chan Message) (int, error) {
	c.mu.Lock()
	c.seq++
	message.Seq = c.seq
	if reply != nil {
		c.waiting[message.Seq] = reply
	}
	c.mu.Unlock()
	content, err := json.Marshal(message)
	if err != nil {
		return message.Seq, err
	}
	select {
	case c.writes <- content:
	case <-c.done:
		err = c.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	return message.Seq, err
}

// Start sends a request. The function that it returns waits for the response and
// decodes its body into result, which may be nil.
func (c *Conn) Start(ctx context.Context, command string, arguments any) (wait func(result any) error) {
	reply := make(chan Message, 1)
	seq, err := c.send(ctx, Message{Type: "request", Command: command, Arguments: encode(arguments)}, reply)
	return func(result any) error {
		defer func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.waiting, seq)
		}()
		if err != nil {
			return err
		}
		select {
		case response := <-reply:
			return response.decode(result)
		case <-ctx.Done():
			return ctx.Err()
		case <-c.done:
		}
		if len(reply) > 0 { // the last thing said before the end
			return (<-reply).decode(result)
		}
		return c.err
	}
}

// Call sends a request and waits for its response.
func (c *Conn) Call(ctx context.Context, command string, arguments, result any) error {
	return c.Start(ctx, command, arguments)(result)
}

// Reply answers a request with a body, or with err if that is not nil.
func (c *Conn) Reply(request Message, body any, err error) {
	response := Message{Type: "response", Command: request.Command, RequestSeq: request.Seq, Success: new(err == nil)}
	if err != nil {
		response.Message = err.Error()
	} else if body != nil {
		response.Body = encode(body)
	}
	_, _ = c.send(context.Background(), response, nil)
}

// Emit sends an event. It waits while the other side is behind with reading.
func (c *Conn) Emit(event string, body any) {
	_, _ = c.send(context.Background(), Message{Type: "event", Event: event, Body: encode(body)}, nil)
}

func encode(value any) json.RawMessage {
	content, err := json.Marshal(value)
	if err != nil || value == nil {
		return json.RawMessage("{}")
	}
	return content
}

func (m Message) decode(result any) error {
	if m.Success == nil || !*m.Success {
		var body godap.ErrorResponseBody
		reason := m.Message
		if json.Unmarshal(m.Body, &body) == nil && body.Error != nil && body.Error.Format != "" {
			reason = body.Error.Format
			for name, value := range body.Error.Variables {
				reason = strings.ReplaceAll(reason, "{"+name+"}", value)
			}
		}
		return Refusal(cmp.Or(strings.TrimSpace(reason), m.Command+" failed, with no reason given"))
	}
	if result == nil || len(m.Body) == 0 {
		return nil
	}
	if err := json.Unmarshal(m.Body, result); err != nil {
		return Refusal(fmt.Sprintf("the reply to %s is malformed (%v)", m.Command, err))
	}
	return nil
}

package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/internal/safe"
)

// heartbeat is how often a slow call says that it is still at work. Clients restart their time limit at that.
const heartbeat = 2 * time.Second

// progress tells a client of one call's slow steps, if it asked for that.
type progress struct {
	log    func(string)
	notify func(count int, message string)

	mu      sync.Mutex // guards the rest, and keeps the notifications in order
	timer   *time.Timer
	message string
	count   int
	ended   bool
}

func (s *server) reportProgress(ctx context.Context, request *sdk.CallToolRequest) *progress {
	p := &progress{log: func(step string) { s.log.Info(step) }, message: request.Params.Name + " is working"}
	token := request.Params.GetProgressToken()
	if token == nil {
		p.ended = true
		return p
	}
	p.notify = func(count int, message string) {
		params := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(count), Message: message}
		_ = request.Session.NotifyProgress(ctx, params) // the call's end tells of a client that has gone
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(heartbeat, safe.Func(p.send))
	return p
}

func (p *progress) step(message string) {
	p.log(message)
	p.mu.Lock()
	p.message = message
	p.mu.Unlock()
	p.send()
}

func (p *progress) send() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return
	}
	p.count++
	p.notify(p.count, p.message)
	p.timer.Reset(heartbeat)
}

// end must come before the result, after which the token is void.
func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.ended {
		p.timer.Stop()
	}
	p.ended = true
}

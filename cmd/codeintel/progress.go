package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"codeintel/core/session"
	"codeintel/httpapi"
	"codeintel/internal/safe"
)

// progressInterval is also how long work may take and show nothing.
const progressInterval = time.Second

// progressLine is the last line of a terminal, which tells of the work under way and goes when that ends.
type progressLine struct {
	command string

	mu    sync.Mutex // guards the rest, and the line itself
	shown bool
	tally string
}

var progress progressLine

// start shows the line until done is called. Where the error stream is no terminal, it shows nothing.
func (p *progressLine) start() (done func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	began, ticker, finished := time.Now(), time.NewTicker(progressInterval), make(chan struct{})
	var drawing safe.Group
	drawing.Go(func() {
		for {
			select {
			case <-finished:
				return
			case <-ticker.C:
				p.draw(time.Since(began))
			}
		}
	})
	return func() {
		ticker.Stop()
		close(finished)
		drawing.Wait()
		p.clear()
		p.setTally("")
	}
}

const eraseLine = "\r\x1b[K"

func (p *progressLine) draw(elapsed time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(os.Stderr, "%s%s: %s, %s (Ctrl-C cancels)",
		eraseLine, p.command, cmp.Or(p.tally, "working"), elapsed.Round(time.Second))
	p.shown = true
}

// hear takes what the sidecar says of slow work. A count goes on the line, and the rest is printed.
func (p *progressLine) hear(said string) {
	if session.IsTally(said) {
		p.setTally(said)
	} else {
		warn("%s", said)
	}
}

func (p *progressLine) setTally(tally string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tally = tally
}

// clear makes way for other output.
func (p *progressLine) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(os.Stderr, eraseLine)
	}
	p.shown = false
}

// Call runs a tool, and shows progress meanwhile.
func (p *project) Call(ctx context.Context, tool string, arguments any) (httpapi.Both, error) {
	defer progress.start()()
	return tellNotices(p.Remote.Call(ctx, tool, arguments))
}

// Post calls a route, and shows progress meanwhile.
func (p *project) Post(ctx context.Context, route string, body any) (httpapi.Both, error) {
	defer progress.start()()
	return tellNotices(p.Remote.Post(ctx, route, body))
}

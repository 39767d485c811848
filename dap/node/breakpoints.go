package node

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"codeintel/internal/lazy"
	"codeintel/internal/safe"

	godap "github.com/google/go-dap"
)

// breakpoint is a line of original source. Its status is guarded by adapter.mu.
type breakpoint struct {
	godap.SourceBreakpoint
	path   string
	status godap.Breakpoint
}

// site is where a breakpoint goes in the scripts of one file. Sites are set by URL,
// so they can be in place before the script exists.
type site struct {
	breakpoint   *breakpoint
	file         string
	line, column int
	mapped       bool
}

func (a *adapter) setBreakpoints(arguments godap.SetBreakpointsArguments) (any, error) {
	path := arguments.Source.Path
	var list []*breakpoint
	a.mu.Lock()
	for _, wanted := range arguments.Breakpoints {
		if i := slices.IndexFunc(
			a.breakpoints[path],
			func(b *breakpoint) bool { return b.SourceBreakpoint == wanted },
		); i >= 0 {
			list = append(list, a.breakpoints[path][i])
			continue
		}
		a.lastID++
		list = append(list, &breakpoint{SourceBreakpoint: wanted, path: path, status: godap.Breakpoint{
			Id: a.lastID, Message: "neither this file nor one with a source map to it has been loaded",
		}})
	}
	a.breakpoints[path] = list
	a.mu.Unlock()
	for _, t := range a.allTargets() {
		t.bindSoon()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	statuses := make([]godap.Breakpoint, len(list))
	for i, b := range list {
		statuses[i] = b.status
	}
	return godap.SetBreakpointsResponseBody{Breakpoints: statuses}, nil
}

// bindSoon does not wait long for a running process: one that is blocked, as on a child
// that is stopped, reads no commands until it runs again.
func (t *target) bindSoon() {
	done := make(chan struct{})
	safe.Go(func() {
		t.bind()
		close(done)
	})
	var patience <-chan time.Time
	t.mu.Lock()
	if t.stop == nil {
		patience = time.After(time.Second)
	}
	t.mu.Unlock()
	select {
	case <-done:
	case <-patience:
	}
}

// wantedSites places each breakpoint in every script known to hold its line.
func (t *target) wantedSites() map[site]bool {
	t.adapter.mu.Lock()
	breakpoints := slices.Concat(slices.Collect(maps.Values(t.adapter.breakpoints))...)
	t.adapter.mu.Unlock()
	t.mu.Lock()
	scripts := slices.Collect(maps.Values(t.mapped))
	t.mu.Unlock()
	wanted := map[site]bool{}
	for _, b := range breakpoints {
		plain := true
		for _, s := range scripts {
			if sourceMap := s.sourceMap(); sourceMap != nil && slices.Contains(sourceMap.sources, b.path) {
				plain = plain && s.file != b.path // compiled in memory, under its own name
				if at, found := sourceMap.generated(b.path, b.Line); found {
					wanted[site{b, s.file, at.Line, at.Column, true}] = true
				} else {
					t.adapter.report(b, 0, "the compiler made no code from this line or any after it")
				}
			}
		}
		if plain {
			wanted[site{breakpoint: b, file: b.path, line: b.Line - 1}] = true
		}
	}
	return wanted
}

// bind makes the inspector's breakpoints those that are wanted now.
func (t *target) bind() {
	t.binding.Lock()
	defer t.binding.Unlock()
	wanted := t.wantedSites()
	for old, id := range t.installed {
		if !wanted[old] {
			t.start("Debugger.removeBreakpoint", object{"breakpointId": id})
			delete(t.installed, old)
		}
	}
	for at := range wanted {
		if _, present := t.installed[at]; !present {
			t.install(at)
		}
	}
}

// conditionError is where a condition that throws leaves its error, before it stops the program.
const conditionError = `globalThis[Symbol.for("codeintel.conditionError")]`

func (t *target) install(at site) {
	b := at.breakpoint
	// The last alternative matches nothing. It lets two breakpoints share a position.
	params := object{
		"urlRegex":     fmt.Sprintf("%s|$%d", urlPattern(at.file), b.status.Id),
		"lineNumber":   at.line,
		"columnNumber": at.column,
	}
	if b.Condition != "" {
		// Direct eval, so that a syntax error is caught like any other.
		params["condition"] = fmt.Sprintf(
			"try { eval(%s) } catch (error) { %s = `${error}` }",
			quote(b.Condition),
			conditionError,
		)
	}
	var reply struct {
		BreakpointID string
		Locations    []location
	}
	if err := t.call("Debugger.setBreakpointByUrl", params, &reply); err != nil {
		t.adapter.report(b, 0, err.Error())
		return
	}
	t.installed[at] = reply.BreakpointID
	t.mu.Lock()
	t.sites[reply.BreakpointID] = at
	t.mu.Unlock()
	for _, found := range reply.Locations {
		t.resolved(reply.BreakpointID, found)
	}
}

// urlPattern matches a path and its file URL, however that is escaped.
func urlPattern(path string) string {
	var pattern strings.Builder
	for _, r := range path {
		literal := regexp.QuoteMeta(string(r))
		if r == '/' || r == '.' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			pattern.WriteString(literal)
			continue
		}
		pattern.WriteString("(?:" + literal + "|")
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&pattern, "%%%02X", b)
		}
		pattern.WriteString(")")
	}
	return `^(?:file://)?` + pattern.String() + `(?:\?.*)?$`
}

// breakpointAt is the breakpoint that an id stands for in a script. It is nil for a
// site that was set by line in a file that a loader then compiled in memory.
func (t *target) breakpointAt(id string, at location) *breakpoint {
	t.mu.Lock()
	found, known := t.sites[id]
	t.mu.Unlock()
	if !known {
		return nil
	}
	if sourceMap := t.script(
		at.ScriptID,
	).sourceMap(); !found.mapped && sourceMap != nil &&
		slices.Contains(sourceMap.sources, found.file) {
		return nil
	}
	return found.breakpoint
}

func (t *target) resolved(id string, at location) {
	if b := t.breakpointAt(id, at); b != nil {
		line := at.Line + 1
		if original := t.place(at); original.generated {
			line = b.Line
		} else if original.path == b.path {
			line = original.line
		}
		t.adapter.report(b, line, "")
	}
}

// report tells the client the line at which a breakpoint is bound, or why it is not.
func (a *adapter) report(b *breakpoint, line int, reason string) {
	a.mu.Lock()
	status := godap.Breakpoint{Id: b.status.Id, Verified: line > 0, Line: line, Message: reason}
	news := status != b.status && (status.Verified || !b.status.Verified)
	if news {
		b.status.Verified, b.status.Line, b.status.Message = status.Verified, line, reason
	}
	a.mu.Unlock()
	if news {
		a.conn.Emit("breakpoint", godap.BreakpointEventBody{Reason: "changed", Breakpoint: status})
	}
}

var placeholder = lazy.MustCompile(`\{((?:[^{}]|\{[^{}]*\})+)\}`)

// hit prints the logpoints of a pause and returns the stop that its other breakpoints make.
func (t *target) hit(event pausedEvent) (stopped godap.StoppedEventBody) {
	top := event.CallFrames[0]
	t.binding.Lock() // the reply that names a breakpoint may still be on its way
	defer t.binding.Unlock()
	for _, id := range event.HitBreakpoints {
		b := t.breakpointAt(id, top.Location)
		if b == nil {
			continue
		}
		var failure remoteObject
		if b.Condition != "" {
			failure, _ = t.evaluateIn(top, fmt.Sprintf("[%s, delete %[1]s][0]", conditionError))
		}
		switch {
		case failure.text() != "":
			stopped.Description = "the breakpoint's condition failed: " + failure.text()
		case b.LogMessage != "":
			t.adapter.print("console", placeholder.ReplaceAllStringFunc(b.LogMessage, func(field string) string {
				value, err := t.evaluateIn(top, field[1:len(field)-1])
				if err != nil {
					return "<" + err.Error() + ">"
				}
				t.preview([]property{{Value: &value}})
				return value.unquoted()
			})+"\n")
			continue
		}
		stopped.Reason, stopped.HitBreakpointIds = "breakpoint", append(stopped.HitBreakpointIds, b.status.Id)
	}
	return stopped
}

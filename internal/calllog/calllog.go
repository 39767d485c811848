// Package calllog reads what the tracers inside a program have written. It knows no language, and takes
// a log as it finds it: one that a killed process left half-written gives calls that have no end.
//
// Each process appends to a file of its own. A record is one line of fields, with tabs between them:
//
//	call  ID LINE FUNCTION THREAD NAME CALLER  VARIABLE VALUE…   a call begins, with its arguments
//	line  ID LINE -     VARIABLE VALUE…   it is about to run a line
//	throw ID LINE ERROR VARIABLE VALUE…   an exception passes through it, and may yet be caught
//	yield ID LINE VALUE VARIABLE VALUE…   also pause, which hands out no value, and resume
//	return, raise       the same          it ends
//	skip  ID                              its further lines are not recorded
//	ready                                 a tracer is in place
//	lost  - - REASON                      tracing has stopped, and the program goes on
//
// The variables of a record are those that changed since the call's last one, and those of its
// first line are what else it can see at its start. FUNCTION is an index into the functions that
// were asked for, and NAME is set for a function that is declared inside that one.
// CALLER is PATH:LINE. A value that was cut short holds Cut.
package calllog

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Cut marks where a tracer left out part of a value.
const Cut = "…+"

// Bounds on what is read.
const (
	maxBytes  = 128 << 20
	maxRecord = 4 << 20
)

// Value is a variable as a tracer described it.
type Value struct{ Name, Text string }

// The ways in which a call ends.
const (
	Returned = "return"
	Raised   = "raise"
)

// Call is one call, from its start to its end, however often it was suspended.
type Call struct {
	Function         int
	Inner            string
	Line             int
	Caller           string
	Arguments, State []Value
	Steps            []Step
	// End is Returned, Raised, or empty if none was recorded.
	End, Result string
	// Partial: it went on after its last step. Lost: tracing stopped before its end.
	Partial, Lost bool

	thread string
	order  int64
}

// Step is a line that ran, with its effects. Line 0 stands for all those that were not recorded.
type Step struct {
	Line    int
	Calls   []*Call
	Yields  []string
	Threw   string
	Changed []Value
}

// Log is all that one command's processes recorded.
type Log struct {
	// Calls are those that no other recorded call made.
	Calls []*Call
	// Concurrent: they are from several threads or processes, so their order may vary.
	Concurrent bool
	// Ready: some process loaded a tracer.
	Ready bool
	// Lost holds the reasons for which tracing stopped early.
	Lost []string
}

// Read reads a folder of logs. Each text goes through clean.
func Read(dir string, clean func(string) string) (*Log, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	log := &Log{}
	room := &io.LimitedReader{N: maxBytes}
	for _, entry := range entries {
		file, err := os.Open(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		room.R = file
		log.add(entry.Name(), room, clean)
		_ = file.Close()
	}
	// Process ids, and so the files' names, mostly grow with time.
	slices.SortStableFunc(log.Calls, func(a, b *Call) int { return cmp.Compare(a.order, b.order) })
	log.Concurrent = slices.ContainsFunc(log.Calls, func(c *Call) bool { return c.thread != log.Calls[0].thread })
	return log, nil
}

func (log *Log) add(name string, content *io.LimitedReader, clean func(string) string) {
	p := &process{log: log, name: name, open: map[string]*Call{}, stacks: map[string][]*Call{}}
	lines := bufio.NewReaderSize(content, maxRecord)
	for {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) || err != nil && content.N == 0 {
			p.lose("the record is too large to read in full")
		}
		if err != nil {
			return
		}
		fields := strings.Split(clean(strings.ToValidUTF8(string(line[:len(line)-1]), "\uFFFD")), "\t")
		p.take(append(fields, make([]string, max(0, 4-len(fields)))...))
	}
}

// process is the state of reading one file.
type process struct {
	log    *Log
	name   string
	open   map[string]*Call
	stacks map[string][]*Call // by thread: the calls that run, outermost first
}

func (p *process) take(fields []string) {
	kind, id, text := fields[0], fields[1], fields[3]
	line, _ := strconv.Atoi(fields[2])
	switch {
	case kind == "ready":
		p.log.Ready = true
	case kind == "lost":
		p.lose(text)
	case kind == "call" && len(fields) >= 7:
		function, _ := strconv.Atoi(text)
		p.begin(id, &Call{
			Function: function, Line: line, thread: p.name + " " + fields[4], Inner: fields[5], Caller: fields[6],
			Arguments: values(fields[7:]),
		})
	case p.open[id] != nil: // a forked process goes on with calls that began in its parent
		p.advance(id, kind, line, text, values(fields[4:]))
	}
}

func values(fields []string) (all []Value) {
	for ; len(fields) >= 2; fields = fields[2:] {
		all = append(all, Value{fields[0], fields[1]})
	}
	return all
}

func (p *process) lose(reason string) {
	if !slices.Contains(p.log.Lost, reason) {
		p.log.Lost = append(p.log.Lost, reason)
	}
	for _, c := range p.open {
		c.Partial, c.Lost = true, true
	}
}

func (p *process) begin(id string, c *Call) {
	stack := p.stacks[c.thread]
	if len(stack) == 0 {
		c.order, _ = strconv.ParseInt(strings.Split(p.name, ".")[0], 10, 64)
		p.log.Calls = append(p.log.Calls, c)
	} else {
		step := stack[len(stack)-1].current()
		step.Calls = append(step.Calls, c)
	}
	p.open[id], p.stacks[c.thread] = c, append(stack, c)
}

func (c *Call) current() *Step {
	if len(c.Steps) == 0 {
		c.Steps = []Step{{Line: c.Line}}
	}
	return &c.Steps[len(c.Steps)-1]
}

func (p *process) advance(id, kind string, line int, text string, changed []Value) {
	c := p.open[id]
	if len(c.Steps) == 0 {
		c.State = append(c.State, changed...)
	} else {
		c.current().Changed = append(c.current().Changed, changed...)
	}
	runs := true
	switch kind {
	case "line":
		c.Steps = append(c.Steps, Step{Line: line})
	case "skip":
		c.Steps, c.Partial = append(c.Steps, Step{}), true
	case "throw":
		c.current().Threw = text
	case "yield":
		c.current().Yields, runs = append(c.current().Yields, text), false
	case "pause":
		runs = false
	case Returned, Raised:
		c.End, c.Result, c.Lost, runs = kind, text, false, false
		delete(p.open, id)
	}
	p.place(c, runs)
}

// place makes a call the innermost of its thread, or takes it off the stack.
func (p *process) place(c *Call, runs bool) {
	stack := p.stacks[c.thread]
	for i, other := range slices.Backward(stack) {
		if other == c {
			stack = stack[:i]
			break
		}
	}
	if runs {
		stack = append(stack, c)
	}
	p.stacks[c.thread] = stack
}

// Walk visits each call before those that it made.
func Walk(calls []*Call, visit func(*Call)) {
	for _, c := range calls {
		visit(c)
		for _, step := range c.Steps {
			Walk(step.Calls, visit)
		}
	}
}

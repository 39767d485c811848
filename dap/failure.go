package dap

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	godap "github.com/google/go-dap"
)

// A debugger relays output apart from its events, so a failure's message may come after the stop.
const (
	outputQuiet    = 50 * time.Millisecond
	outputPatience = 5 * time.Second
)

// explainFailure asks a failure function what it was told, and by which test.
func (s *Session) explainFailure(st *stop) {
	adapter := s.spec.Adapter
	if adapter.FailureMessage == "" || st.exception == nil || st.exception.Type != failure || len(st.frames) == 0 {
		return
	}
	st.exception.Message = cmp.Or(s.textAt(st, adapter.FailureMessage), st.exception.Message)
	if subject := s.textAt(st, adapter.FailureSubject); subject != "" {
		st.exception.Message = subject + ": " + st.exception.Message
	}
}

// textAt is the text that an expression gives in a stop's top frame, or "".
func (s *Session) textAt(st *stop, expression string) string {
	var reply godap.EvaluateResponseBody
	arguments := godap.EvaluateArguments{
		Expression: expression, FrameId: st.frames[0].Id, Context: s.spec.Adapter.Quirks.EvaluateContext,
	}
	if expression == "" || st.thread.peer.call(s.ctx, "evaluate", arguments, &reply) != nil {
		return ""
	}
	if unquoted, err := strconv.Unquote(reply.Result); err == nil {
		reply.Result = unquoted
	}
	return s.output.show(strings.TrimSpace(reply.Result))
}

// quoteFailure takes a failure's message from what the program printed since the last one.
func (s *Session) quoteFailure(st *stop) {
	if s.spec.Adapter.FailureOutput == "" || st.exception == nil || st.exception.Type != failure {
		return
	}
	pattern := regexp.MustCompile(s.spec.Adapter.FailureOutput)
	s.mu.Lock()
	from := s.quoted
	s.mu.Unlock()
	var match []string
	written := -1
	for deadline := time.Now().Add(outputPatience); time.Now().Before(deadline); {
		printed, end := s.output.since(from)
		match = pattern.FindStringSubmatch(printed)
		if match != nil && end == written {
			break
		}
		written = end
		select {
		case <-time.After(outputQuiet):
		case <-s.ctx.Done():
			return
		}
	}
	if match != nil {
		st.exception.Type, st.exception.Message = "panic", s.output.show(strings.TrimSpace(match[1]))
		s.update(func() { s.quoted = written })
	}
}

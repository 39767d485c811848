package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"codeintel/core"
	"codeintel/internal/testbed"
)

type object = testbed.Object

// step is what the model answers: a call of a tool, or else a last word.
type step struct {
	// tool may be NAMESPACE/NAME.
	tool string
	// input is an object, or the text for a tool that takes free text.
	input any
	id    string
}

const lastWord = "Done."

// scriptedModel serves the APIs of Anthropic, OpenAI and Google. A test plays the model, step by step.
// It is also the clients' proxy, which refuses everything.
type scriptedModel struct {
	*httptest.Server
	main, subagent *conversation
}

// conversation is told from the others by its task.
type conversation struct {
	t        *testing.T
	task     string
	requests chan modelRequest
	// ended closes when the client has.
	ended <-chan struct{}

	current modelRequest
	seen    map[string]bool
}

type modelRequest struct {
	body   string
	answer chan step
}

func newScriptedModel(t *testing.T, ended <-chan struct{}) *scriptedModel {
	begin := func(task string) *conversation {
		return &conversation{t: t, task: task, requests: make(chan modelRequest), ended: ended, seen: map[string]bool{}}
	}
	m := &scriptedModel{main: begin("Do the main task."), subagent: begin("Do the delegated task.")}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var events func(step) []object
	switch {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		events = anthropicEvents
	case strings.HasSuffix(r.URL.Path, "/responses"):
		events = openAIEvents
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		events = googleEvents
	default:
		http.Error(w, "not scripted", http.StatusForbidden)
		return
	}
	body, _ := io.ReadAll(r.Body) // a part of one has no task
	answer := m.answer(string(body))
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events(answer) {
		if name, isNamed := event["type"]; isNamed {
			_, _ = fmt.Fprintf(w, "event: %s\n", name)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", core.Encode(event))
	}
}

// answer waits for the test. A request without tools is the client's own, as for a title.
func (m *scriptedModel) answer(body string) step {
	for _, c := range []*conversation{m.main, m.subagent} {
		if !strings.Contains(body, c.task) || !strings.Contains(body, `"tools":[{`) {
			continue
		}
		request := modelRequest{body, make(chan step, 1)}
		select {
		case c.requests <- request:
		case <-c.ended:
		}
		select {
		case answer := <-request.answer:
			return answer
		case <-c.ended:
			return step{}
		}
	}
	return step{}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// await returns what the next request shows the model for the first time.
func (c *conversation) await() string {
	c.t.Helper()
	select {
	case c.current = <-c.requests:
	case <-c.ended:
		c.t.Fatalf("the client ended in the middle of %q", c.task)
	case <-time.After(testbed.Patience):
		c.t.Fatalf("no further request came for %q", c.task)
	}
	var fresh []string
	for _, spelt := range jsonString.FindAllString(c.current.body, -1) {
		if !c.seen[spelt] {
			c.seen[spelt] = true
			fresh = append(fresh, spelt)
		}
	}
	return strings.Join(fresh, "\n")
}

// call returns what the model is shown in reply.
func (c *conversation) call(s step) string {
	c.t.Helper()
	s.id = "call_" + rand.Text()
	c.current.answer <- s
	return c.await()
}

// finish ends the model's turn.
func (c *conversation) finish() { c.current.answer <- step{} }

func anthropicEvents(s step) []object {
	block, delta := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": lastWord}
	reason := "end_turn"
	if s.tool != "" {
		block = object{"type": "tool_use", "id": s.id, "name": s.tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": string(core.Encode(s.input))}
		reason = "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "scripted",
		"content": []any{}, "usage": usage,
	}
	return []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIEvents(s step) []object {
	item := object{"type": "function_call", "call_id": s.id, "name": s.tool, "arguments": string(core.Encode(s.input))}
	if namespace, name, found := strings.Cut(s.tool, "/"); found {
		item["namespace"], item["name"] = namespace, name
	}
	if text, isText := s.input.(string); isText {
		item = object{"type": "custom_tool_call", "call_id": s.id, "name": s.tool, "input": text}
	}
	if s.tool == "" {
		content := []object{{"type": "output_text", "text": lastWord}}
		item = object{"type": "message", "role": "assistant", "content": content}
	}
	response := object{"id": "resp_" + rand.Text()}
	return []object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

func googleEvents(s step) []object {
	part := object{"text": lastWord}
	if s.tool != "" {
		part = object{"functionCall": object{"id": s.id, "name": s.tool, "args": s.input}}
	}
	content := object{"role": "model", "parts": []object{part}}
	return []object{{"candidates": []object{{"content": content, "finishReason": "STOP"}}}}
}

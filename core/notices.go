package core

import (
	"context"
	"encoding/json"
	"strings"

	"codeintel/core/present"
	"codeintel/core/session"
)

// Notices are what a caller must hear with any answer, whatever it asked.
type Notices []string

// noticeParts lets each feature's file add its notices. They run on every call, so must be cheap.
var noticeParts []func(context.Context, *session.Context) []string

func noticesOf(ctx context.Context, c *session.Context) Notices {
	var all Notices
	for _, part := range noticeParts {
		all = append(all, part(ctx, c)...)
	}
	return session.Scrub(c, all)
}

// Lines is what goes before the text of an answer.
func (n Notices) Lines() string {
	var lines strings.Builder
	for _, notice := range n {
		lines.WriteString("warning: " + present.Harmless(present.OneLine(notice)) + "\n")
	}
	return lines.String()
}

// addToText puts the notices first. A text that is a JSON object stays one.
func (n Notices) addToText(text string) string {
	switch {
	case len(n) == 0:
		return text
	case strings.HasPrefix(text, "{") && json.Valid([]byte(text)):
		return string(n.addToJSON([]byte(text)))
	}
	return n.Lines() + text
}

// addToJSON gives an object the field notices.
func (n Notices) addToJSON(object json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if len(n) == 0 || json.Unmarshal(object, &fields) != nil || fields == nil {
		return object
	}
	fields["notices"] = Encode(n)
	return Encode(fields)
}

package mcp

import (
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/core"
)

// habits are what a client does with a result.
type habits struct {
	// lazyIntel marks a client that is owed lazy-intel's results: a summary as structured
	// content, and a protocol error for a refusal. Others may show the summary in place of the text.
	lazyIntel bool
	// maxBytes, if set, is under the size at which it cuts a text or moves it to a file.
	maxBytes int
}

const (
	shownBytes = 36_000
	// headerBytes is room for the lines that go before a text.
	headerBytes = 1000
)

// knownClients are keyed by the start of the name that each gives itself.
var knownClients = map[string]habits{
	"omp-coding-agent": {lazyIntel: true},
	"claude":           {maxBytes: shownBytes},
	"codex":            {maxBytes: shownBytes},
	"gemini":           {maxBytes: shownBytes},
	"opencode":         {maxBytes: shownBytes},
}

func habitsOf(request *sdk.CallToolRequest) habits {
	client := request.ClientInfo()
	for name, known := range knownClients {
		if client != nil && strings.HasPrefix(strings.ToLower(client.Name), name) {
			return known
		}
	}
	return habits{}
}

func (h habits) result(tool string, reply core.ClientReply) (*sdk.CallToolResult, error) {
	if h.lazyIntel && tool == core.IntelTool && reply.Refusal != "" {
		return nil, refusal(reply.Refusal)
	}
	texts := []string{reply.Text}
	if h.maxBytes > 0 && len(reply.Text) > h.maxBytes+headerBytes {
		texts[0] = shorten(reply.Text, h.maxBytes)
	}
	switch {
	case reply.Checkout == "":
	case json.Valid([]byte(texts[0])): // it stays JSON
		texts = append(texts, reply.Checkout)
	default:
		texts[0] = reply.Checkout + "\n" + texts[0]
	}
	result := &sdk.CallToolResult{IsError: reply.Failed}
	for _, text := range texts {
		result.Content = append(result.Content, &sdk.TextContent{Text: text})
	}
	if h.lazyIntel && reply.Summary != nil {
		result.StructuredContent = reply.Summary
	}
	return result, nil
}

// shorten drops lines from the middle of a text, since its end tells what the answer does not cover.
func shorten(text string, maxBytes int) string {
	head, tail := text[:maxBytes*7/8], text[len(text)-maxBytes/8:]
	if end := strings.LastIndexByte(head, '\n'); end > 0 {
		head = head[:end]
	}
	if _, whole, found := strings.Cut(tail, "\n"); found {
		tail = whole
	}
	notice := fmt.Sprintf("incomplete: %d bytes are left out here, as this client shows no more; "+
		"ask for less, or page with start and limit", len(text)-len(head)-len(tail))
	return strings.ToValidUTF8(head+"\n"+notice+"\n"+tail, "")
}

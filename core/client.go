package core

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/access"
	"codeintel/core/config"
	"codeintel/core/intel"
	"codeintel/core/present"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// ClientSpec describes an MCP client, whose calls follow it from one checkout to another.
type ClientSpec struct {
	Root    string        `json:"root"`
	Allowed []root.Root   `json:"allowed"`
	Cwd     string        `json:"cwd"`
	Env     root.Env      `json:"env"`
	Grants  []access.Kind `json:"grants"`
}

// ClientCall is one call of a tool.
type ClientCall struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	// Roots are the folders that the client works in. RootsUnsure: it did not tell them this time.
	Roots       []string `json:"roots"`
	RootsUnsure bool     `json:"roots_unsure"`
	// MaxBytes, if set, is the longest text that the client shows whole.
	MaxBytes int `json:"max_bytes"`
	// Repeatable marks a call that may run again if it is cut off.
	Repeatable bool `json:"-"`
}

// ClientReply is the answer to a ClientCall.
type ClientReply struct {
	Text string `json:"text"`
	// Checkout is a line that names the root, unless the client can take that for granted.
	Checkout string         `json:"checkout,omitempty"`
	Summary  *intel.Summary `json:"summary,omitempty"`
	Failed   bool           `json:"failed,omitempty"`
	Code     model.Code     `json:"code,omitempty"`
	// Refusal is the reason why the tool gave no result at all.
	Refusal string `json:"refusal,omitempty"`
	// Interrupted: the call was told to stop before it had ended.
	Interrupted bool `json:"interrupted,omitempty"`
}

// OpenClient makes a client's context. It starts nothing.
func OpenClient(h *session.Host, client ClientSpec) (*session.Context, error) {
	env := map[string]string{}
	for _, entry := range client.Env {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return h.Open(session.Spec{
		Owner: "user", // as in the shell, so that each can undo the other's edits
		Root:  client.Root, Roams: true, Allowed: client.Allowed, Cwd: client.Cwd, Env: env,
		Consent: client.Grants, MayInstall: true, Config: config.Caps(client.Env),
		Defaults: map[string]any{
			"request_seconds":   120, // the most that a call of code_intel may ask for
			"debug_any_program": slices.Contains(client.Grants, access.Debug),
		},
	})
}

// BootClient starts to index a client's boot root. One that is denied is skipped.
func BootClient(ctx context.Context, c *session.Context, note func(string)) {
	ctx = session.WithCaller(ctx, session.Caller{Progress: note})
	ctx, done, err := c.Begin(ctx, access.Semantic)
	if err == nil {
		defer done()
		err = intel.Boot(ctx, c)
	}
	if err != nil && !model.Is(err, model.Cancelled) {
		note("the boot root is not indexed: " + err.Error())
	}
}

// CallForClient runs a tool on the checkout that the client works in.
func CallForClient(ctx context.Context, c *session.Context, call ClientCall, progress func(string)) ClientReply {
	ctx = session.WithCaller(ctx, session.Caller{Progress: progress})
	top, followed := intel.FollowRoots(ctx, c, call.Roots)
	reply := callOn(ctx, c, top, call)
	answer := ClientReply{Text: reply.Text(), Failed: reply.Status() == string(model.Unavailable)}
	answer.Interrupted = ctx.Err() != nil
	switch result := reply.Result.(type) {
	case intel.Result:
		answer.Text = reply.Notices.addToText(present.Harmless(result.Text()))
		answer.Summary, answer.Code = &result.Summary, result.Code
		top = root.Root(result.Root)
	case Failure:
		answer.Code, answer.Refusal = result.Code, strings.TrimPrefix(result.Reason, call.Tool+": ")
	}
	switch {
	case top == c.Root && !followed:
		answer.Checkout = fmt.Sprintf("checkout: %s, as the client's own folder is outside the allowed roots (%s)",
			present.Name(top.String()), config.VariablePrefix+"ALLOWED_ROOTS")
	case top != c.Root || call.RootsUnsure:
		answer.Checkout = "checkout: " + present.Name(top.String())
	}
	return answer
}

func callOn(ctx context.Context, c *session.Context, top root.Root, call ClientCall) Reply {
	caller := c.Caller(ctx)
	caller.Root, caller.MaxBytes = top.String(), call.MaxBytes
	if top != c.Root {
		caller.Cwd = top.String() // relative names, such as the root ".", move with the client
	}
	if call.Tool == IntelTool || top == c.Root {
		return Call(session.WithCaller(ctx, caller), c, call.Tool, call.Arguments)
	}
	other, err := intel.ContextOn(c, top)
	if err != nil {
		return NewReply(c, nil, err)
	}
	return Call(session.WithCaller(ctx, caller), other, call.Tool, call.Arguments)
}

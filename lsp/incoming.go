package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"codeintel/internal/safe"

	"github.com/sourcegraph/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Handle answers the server on the connection's read loop, so nothing here waits.
func (in *instance) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	err := safe.Do(func() error {
		in.handle(ctx, conn, request)
		return nil
	})
	if err != nil {
		in.fail(fmt.Errorf("sent %s, which could not be handled (%w)", request.Method, err))
	}
}

func (in *instance) handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params json.RawMessage
	if request.Params != nil {
		params = *request.Params
	}
	if request.Notif {
		in.heard.notification(request.Method, params)
		return
	}
	if result, known := in.answer(request.Method, params); known {
		_ = conn.Reply(ctx, request.ID, result)
		return
	}
	refusal := &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "not implemented"}
	_ = conn.ReplyWithError(ctx, request.ID, refusal)
}

func (in *instance) answer(method string, params json.RawMessage) (result any, known bool) {
	switch method {
	case protocol.MethodWorkspaceConfiguration:
		return settingsFor(in.launch.Settings, params), true
	case protocol.MethodWorkspaceWorkspaceFolders:
		return in.folders(), true
	case protocol.MethodClientRegisterCapability, protocol.MethodClientUnregisterCapability:
		in.register(params)
		return nil, true
	case protocol.MethodWorkspaceDiagnosticRefresh:
		if !in.holdsPulls() {
			in.refreshes.Add(1)
		}
		return nil, true
	case protocol.MethodWindowWorkDoneProgressCreate:
		return nil, true
	case protocol.MethodWindowShowMessageRequest:
		return nil, true
	case protocol.MethodWindowShowDocument:
		return object{"success": false}, true
	case protocol.MethodWorkspaceApplyEdit:
		return in.applyEdit(params), true
	}
	return nil, strings.HasSuffix(method, "/refresh")
}

// register takes a request to register or to unregister.
func (in *instance) register(params json.RawMessage) {
	type registration struct {
		ID, Method      string
		RegisterOptions json.RawMessage
	}
	var request struct {
		Added   []registration `json:"registrations"`
		Removed []registration `json:"unregisterations"` //nolint:misspell // so spelt in LSP
	}
	_ = json.Unmarshal(params, &request) // a malformed request registers nothing
	for _, added := range request.Added {
		in.heard.register(added.ID, added.Method)
		if added.Method == protocol.MethodWorkspaceDidChangeWatchedFiles {
			in.watchers.register(added.ID, added.RegisterOptions)
		}
	}
	for _, removed := range request.Removed {
		in.heard.unregister(removed.ID)
		in.watchers.unregister(removed.ID)
	}
}

func settingsFor(settings object, params json.RawMessage) []any {
	var request struct {
		Items []struct {
			Section string `json:"section"`
		} `json:"items"`
	}
	_ = json.Unmarshal(params, &request) // a malformed request has no items
	values := make([]any, len(request.Items))
	for i, item := range request.Items {
		values[i] = section(orEmpty(settings), item.Section)
	}
	return values
}

// section follows a dotted name through nested settings, or finds it as one key.
func section(settings object, name string) any {
	if name == "" {
		return settings
	}
	if value, found := settings[name]; found {
		return value
	}
	head, rest, dotted := strings.Cut(name, ".")
	if inner, isObject := settings[head].(object); dotted && isObject {
		return section(inner, rest)
	}
	return nil
}

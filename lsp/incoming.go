package lsp

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Handle answers the server on the connection's read loop, so nothing here waits.
func (in *instance) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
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
	_ = conn.ReplyWithError(ctx, request.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "not implemented"})
}

func (in *instance) answer(method string, params json.RawMessage) (result any, known bool) {
	switch method {
	case protocol.MethodWorkspaceConfiguration:
		return settingsFor(in.launch.Settings, params), true
	case protocol.MethodWorkspaceWorkspaceFolders:
		return in.folders(), true
	case protocol.MethodClientRegisterCapability, protocol.MethodClientUnregisterCapability:
		in.heard.register(params)
		return nil, true
	case protocol.MethodWindowWorkDoneProgressCreate:
		return nil, true
	case protocol.MethodWindowShowMessageRequest:
		return nil, true
	case protocol.MethodWindowShowDocument:
		return object{"success": false}, true
	case protocol.MethodWorkspaceApplyEdit:
		return object{"applied": false, "failureReason": "edits are applied only from a previewed proposal"}, true
	}
	return nil, strings.HasSuffix(method, "/refresh")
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

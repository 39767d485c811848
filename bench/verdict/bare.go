package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"codeintel/internal/proc"
	"codeintel/internal/root"
)

type object = map[string]any

// bare is the floor: a client that sends a text and asks for its diagnostics, and does nothing else.
type bare struct {
	process *proc.Process
	conn    *jsonrpc2.Conn
	subject subject
	uri     string
	version int
	pushes  chan string
}

// startBare pulls unless it is to wait for pushes.
func startBare(ctx context.Context, s subject, command []string, dir string, push bool) (*bare, error) {
	process, err := proc.Start(proc.Spec{Argv: command, Dir: dir, Env: os.Environ()})
	if err != nil {
		return nil, err
	}
	b := &bare{process: process, subject: s, uri: root.ToURI(dir + "/" + s.file), pushes: make(chan string, 64)}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{process.Stdout, process.Stdin}
	b.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(b.handle))
	documents := object{"diagnostic": object{"dynamicRegistration": true}}
	if push {
		documents = object{"publishDiagnostics": object{"versionSupport": true}}
	}
	err = b.conn.Call(ctx, "initialize", object{
		"processId": nil, "rootUri": root.ToURI(dir), "workspaceFolders": []object{{"uri": root.ToURI(dir), "name": "bench"}},
		"initializationOptions": s.initialization,
		"capabilities":          object{"textDocument": documents, "workspace": object{"configuration": true, "workspaceFolders": true}},
	}, nil)
	return b, errors.Join(err, b.conn.Notify(ctx, "initialized", object{}))
}

func (b *bare) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	switch request.Method {
	case "textDocument/publishDiagnostics":
		select {
		case b.pushes <- string(*request.Params):
		default:
		}
	case "workspace/configuration":
		var asked struct{ Items []struct{ Section string } }
		err := json.Unmarshal(*request.Params, &asked)
		values := make([]any, len(asked.Items))
		for i, item := range asked.Items {
			if item.Section == "python" {
				values[i] = object{"analysis": object{"typeCheckingMode": "basic", "diagnosticMode": "openFilesOnly"}}
			}
		}
		return values, err
	}
	return nil, nil
}

func (b *bare) send(ctx context.Context, content string) error {
	if b.version++; b.version == 1 {
		return b.conn.Notify(ctx, "textDocument/didOpen", object{
			"textDocument": object{"uri": b.uri, "languageId": b.subject.languageID, "version": 1, "text": content},
		})
	}
	return b.conn.Notify(ctx, "textDocument/didChange", object{
		"textDocument": object{"uri": b.uri, "version": b.version}, "contentChanges": []object{{"text": content}},
	})
}

func (b *bare) pull(ctx context.Context, content, _ string) (string, error) {
	if err := b.send(ctx, content); err != nil {
		return "", err
	}
	var reply json.RawMessage
	if b.subject.initialization == nil {
		err := b.conn.Call(ctx, "textDocument/diagnostic", object{"textDocument": object{"uri": b.uri}}, &reply)
		return string(reply), err
	}
	for _, command := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		request := object{"command": "typescript.tsserverRequest", "arguments": []any{command, object{"file": b.uri}}}
		if err := b.conn.Call(ctx, "workspace/executeCommand", request, &reply); err != nil {
			return "", err
		}
	}
	return string(reply), nil
}

func (b *bare) awaitPush(ctx context.Context, content, planted string) (string, error) {
	for err := b.send(ctx, content); err == nil; {
		select {
		case pushed := <-b.pushes:
			if strings.Contains(pushed, planted) {
				return pushed, nil
			}
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	return "", errors.New("the server does not take the text")
}

package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"path/filepath"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"codeintel/internal/proc"
	"codeintel/internal/root"
)

// bare is the floor: a client that sends texts and requests, and does nothing else.
type bare struct {
	ctx      context.Context
	conn     *jsonrpc2.Conn
	versions map[string]int
	pushes   chan string
	scanned  chan struct{} // closed once Pyright has listed the project
	announce sync.Once
}

// launch is how to start a bare client's server.
type launch struct {
	command []string
	dir     string
	options object
	push    bool
}

func (b *bench) launchFor(dir, file string) launch {
	l := launch{command: b.serverCommand(dir, file), dir: dir}
	if isTypeScript(file) {
		tsserver := must(b.tools().Dir("typescript")) + "/lib/tsserver.js"
		l.options = object{
			"disableAutomaticTypingAcquisition": true,
			"tsserver":                          object{"path": tsserver, "useSyntaxServer": "never"},
		}
	}
	if filepath.Ext(file) == ".go" {
		l.options = object{"pullDiagnostics": true, "diagnosticsTrigger": "Save"}
	}
	return l
}

var languageIDs = map[string]string{".py": "python", ".ts": "typescript", ".go": "go"}

func isTypeScript(file string) bool { return filepath.Ext(file) == ".ts" }

func (b *bench) bare(l launch) *bare {
	// A home of its own, as each sidecar has, since gopls keeps its results on disk by their texts.
	process := must(proc.Start(proc.Spec{Argv: l.command, Dir: l.dir, Env: b.environment(b.folder())}))
	b.later(process.Stop)
	c := &bare{ctx: b.ctx, versions: map[string]int{}, pushes: make(chan string, 64), scanned: make(chan struct{})}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{process.Stdout, process.Stdin}
	c.conn = jsonrpc2.NewConn(
		b.ctx,
		jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.HandlerWithError(c.handle),
		jsonrpc2.SetLogger(log.New(io.Discard, "", 0)),
	)
	documents := object{"diagnostic": object{"dynamicRegistration": true}}
	if l.push {
		documents = object{"publishDiagnostics": object{"versionSupport": true}}
	}
	c.call("initialize", object{
		"processId":             nil,
		"rootUri":               root.ToURI(l.dir),
		"workspaceFolders":      []object{{"uri": root.ToURI(l.dir), "name": "bench"}},
		"initializationOptions": l.options,
		"capabilities": object{
			"textDocument": documents,
			"workspace":    object{"configuration": true, "workspaceFolders": true},
		},
	})
	check(c.conn.Notify(b.ctx, "initialized", object{}))
	return c
}

func (c *bare) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	switch request.Method {
	case "window/logMessage":
		if strings.Contains(string(*request.Params), " source files") {
			c.announce.Do(func() { close(c.scanned) })
		}
	case "textDocument/publishDiagnostics":
		select {
		case c.pushes <- string(*request.Params):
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

func (c *bare) call(method string, params object) string {
	var reply json.RawMessage
	check(c.conn.Call(c.ctx, method, params, &reply))
	return string(reply)
}

func (c *bare) send(path, content string) {
	c.versions[path]++
	document := object{"uri": root.ToURI(path), "version": c.versions[path]}
	if c.versions[path] > 1 {
		check(
			c.conn.Notify(
				c.ctx,
				"textDocument/didChange",
				object{"textDocument": document, "contentChanges": []object{{"text": content}}},
			),
		)
		return
	}
	document["languageId"], document["text"] = languageIDs[filepath.Ext(path)], content
	check(c.conn.Notify(c.ctx, "textDocument/didOpen", object{"textDocument": document}))
}

func (c *bare) pull(path string) (reply string) {
	if !isTypeScript(path) {
		return c.call("textDocument/diagnostic", object{"textDocument": object{"uri": root.ToURI(path)}})
	}
	for _, command := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		reply = c.call(
			"workspace/executeCommand",
			object{"command": "typescript.tsserverRequest", "arguments": []any{command, object{"file": root.ToURI(path)}}},
		)
	}
	return reply
}

func (c *bare) awaitPush(planted string) string {
	for {
		select {
		case pushed := <-c.pushes:
			if strings.Contains(pushed, planted) {
				return pushed
			}
		case <-c.ctx.Done():
			panic(c.ctx.Err())
		}
	}
}

// at opens the Python file that declares a name, and returns the parameters of a request about it.
func (c *bare) at(path, name string) object {
	content := read(path)
	if c.versions[path] == 0 {
		c.send(path, content)
	}
	select {
	case <-c.scanned:
	case <-c.ctx.Done():
	}
	for number, line := range strings.Split(content, "\n") {
		if strings.Contains(line, "def "+name+"(") ||
			strings.HasPrefix(line, "class "+name) && strings.ContainsAny(line[len("class "+name):][:1], "(:") {
			return object{
				"textDocument": object{"uri": root.ToURI(path)},
				"position":     object{"line": number, "character": strings.Index(line, name)},
			}
		}
	}
	panic(name + " is not declared in " + path)
}

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os/exec"
	"sync"
	"time"
)

type object = map[string]any

// server is an MCP server on standard streams.
type server struct {
	*exec.Cmd
	in   io.WriteCloser
	out  *bufio.Reader
	id   int
	stop func()
}

// connect starts a server and goes through the handshake and the tool list.
func (b *bench) connect(at place, program string, args ...string) *server {
	s := &server{Cmd: b.command(at, program, args...)}
	s.in, s.out = must(s.StdinPipe()), bufio.NewReaderSize(must(s.StdoutPipe()), 1<<20)
	check(s.Start())
	s.stop = sync.OnceFunc(func() {
		_ = s.in.Close()
		defer time.AfterFunc(20*time.Second, func() { _ = s.Cancel() }).Stop()
		_ = s.Wait()
	})
	b.later(s.stop)
	s.request(
		"initialize",
		object{
			"protocolVersion": "2025-06-18",
			"capabilities":    object{},
			"clientInfo":      object{"name": "bench", "version": "1"},
		},
	)
	check(json.NewEncoder(s.in).Encode(object{"jsonrpc": "2.0", "method": "notifications/initialized"}))
	s.request("tools/list", object{})
	return s
}

// call returns the text of a tool's answer.
func (s *server) call(tool string, arguments object) string {
	return s.request("tools/call", object{"name": tool, "arguments": arguments})
}

func (s *server) request(method string, params object) string {
	s.id++
	check(json.NewEncoder(s.in).Encode(object{"jsonrpc": "2.0", "id": s.id, "method": method, "params": params}))
	for {
		line := must(s.out.ReadBytes('\n'))
		var reply struct {
			ID     int
			Error  any
			Result struct {
				IsError bool
				Content []struct{ Text string }
			}
		}
		check(json.Unmarshal(line, &reply))
		switch {
		case reply.ID != s.id:
		case reply.Error != nil || reply.Result.IsError:
			panic(s.Path + " answered " + string(line))
		case len(reply.Result.Content) == 0:
			return ""
		default:
			return reply.Result.Content[0].Text
		}
	}
}

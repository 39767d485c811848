package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/coder/websocket"
	godap "github.com/google/go-dap"

	"codeintel/internal/catalog"
	"codeintel/internal/root"
)

// bareClient sends the least that reaches a breakpoint: no lease, no extension, no summary.
type bareClient struct {
	adapter               catalog.Adapter
	runtime, dir, scratch string
	env                   root.Env
	subject
}

func (b bareClient) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = b.dir, b.env
	return cmd
}

func (b bareClient) dap() time.Duration {
	socket := filepath.Join(b.scratch, "bare.sock")
	var argv []string
	for _, word := range b.adapter.Command {
		argv = append(argv, strings.NewReplacer("{runtime}", b.runtime, "{socket}", socket).Replace(word))
	}
	cmd := b.command(argv...)
	input := must(cmd.StdinPipe())
	output := bufio.NewReader(must(cmd.StdoutPipe()))
	launch := object{"program": filepath.Join(b.dir, b.program), "cwd": b.dir}

	began := time.Now()
	check(cmd.Start())
	if b.adapter.Quirks.Builds {
		must(output.ReadString('\n')) // it says when it listens
		conn := must(net.Dial("unix", socket))
		input, output, launch["output"] = conn, bufio.NewReader(conn), filepath.Join(b.scratch, "program")
	}
	seq := 0
	send := func(command string, arguments object) {
		seq++
		var frame bytes.Buffer
		check(
			godap.WriteBaseMessage(
				&frame,
				must(json.Marshal(object{"seq": seq, "type": "request", "command": command, "arguments": arguments})),
			),
		)
		must(frame.WriteTo(input))
	}
	await := func(name string) {
		for {
			var message struct{ Event, Command string }
			check(json.Unmarshal(must(godap.ReadBaseMessage(output)), &message))
			if message.Event == name || message.Command == name {
				return
			}
		}
	}
	send("initialize", object{"adapterID": "bare", "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true})
	await("initialize")
	send("launch", launch)
	await("initialized")
	send(
		"setBreakpoints",
		object{"source": object{"path": filepath.Join(b.dir, b.file)}, "breakpoints": []object{{"line": breakLine}}},
	)
	await("setBreakpoints")
	send("configurationDone", object{})
	await("stopped")
	took := time.Since(began)

	send("disconnect", object{"terminateDebuggee": true})
	await("disconnect")
	_, _ = input.Close(), cmd.Wait()
	return took
}

// inspector drives Node with no adapter at all.
func (b bareClient) inspector(immediateACKs bool) time.Duration {
	ctx, program := context.Background(), filepath.Join(b.dir, b.program)
	cmd := b.command(b.runtime, "--inspect-brk=127.0.0.1:0", program)
	banner := bufio.NewReader(must(cmd.StderrPipe()))
	var conn net.Conn
	client := &http.Client{
		Transport: &http.Transport{DialContext: func(_ context.Context, network, address string) (_ net.Conn, err error) {
			conn, err = net.Dial(network, address)
			return conn, err
		}},
	}

	began := time.Now()
	check(cmd.Start())
	words := strings.Fields(must(banner.ReadString('\n')))
	options := &websocket.DialOptions{HTTPClient: client}
	socket, _, err := websocket.Dial(ctx, words[len(words)-1], options) //nolint:bodyclose // Dial closes it
	check(err)
	socket.SetReadLimit(-1)
	id := 0
	send := func(method string, params object) {
		id++
		check(
			socket.Write(ctx, websocket.MessageText, must(json.Marshal(object{"id": id, "method": method, "params": params}))),
		)
	}
	awaitPause := func() {
		for message := []byte{}; !bytes.Contains(message, []byte(`"Debugger.paused"`)); {
			_, message, err = socket.Read(ctx)
			check(err)
			if immediateACKs {
				const linuxQuickACK = 12
				check(must(conn.(*net.TCPConn).SyscallConn()).Control(func(fd uintptr) {
					_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, linuxQuickACK, 1)
				}))
			}
		}
	}
	send("Debugger.enable", object{})
	send("Debugger.setBreakpointByUrl", object{"url": root.ToURI(program), "lineNumber": breakLine - 1})
	paused := make(chan struct{})
	go func() { // Node misses this if it comes before Node has begun to wait
		for {
			_ = socket.Write(ctx, websocket.MessageText, []byte(`{"id": 99, "method": "Runtime.runIfWaitingForDebugger"}`))
			select {
			case <-paused:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}()
	awaitPause()
	close(paused)
	send("Debugger.resume", object{})
	awaitPause()
	took := time.Since(began)

	_, _, _ = cmd.Process.Kill(), socket.CloseNow(), cmd.Wait()
	return took
}

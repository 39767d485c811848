package node

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"syscall"

	"github.com/coder/websocket"
)

// maxInspectorMessage is large because the inspector sends strings whole.
const maxInspectorMessage = 512 << 20

// dialInspector connects directly, whatever proxy is set, and only to this machine.
func dialInspector(ctx context.Context, address string) (*websocket.Conn, error) {
	if parsed, err := url.Parse(address); err != nil || !net.ParseIP(parsed.Hostname()).IsLoopback() {
		return nil, fmt.Errorf("its inspector is at %s, not on a loopback address; remove its --inspect option", address)
	}
	transport := &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		raw, err := conn.(*net.TCPConn).SyscallConn()
		return promptConn{conn, raw}, err
	}}
	//nolint:bodyclose // Dial closes it
	socket, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}})
	if err == nil {
		socket.SetReadLimit(maxInspectorMessage)
	}
	return socket, err
}

// promptConn acknowledges at once. Node holds a message back until its last one is
// acknowledged, which would otherwise add 40 ms to every pause.
type promptConn struct {
	net.Conn
	raw syscall.RawConn
}

func (c promptConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	_ = c.raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, quickAck, 1) })
	return n, err
}

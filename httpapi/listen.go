package httpapi

import (
	"context"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// Address tells a client how to reach a sidecar. It is the line that one prints at its start.
type Address struct {
	URL     string `json:"url"` // http://HOST:PORT or unix:PATH
	Token   string `json:"token"`
	Version string `json:"version"`
}

const socketPrefix = "unix:"

// Listen opens HOST:PORT on loopback, or unix:PATH for the user alone, and returns its URL.
func Listen(address string) (net.Listener, string, error) {
	path, isSocket := strings.CutPrefix(address, socketPrefix)
	if !isSocket && !isLoopback(address) {
		return nil, "", model.Problemf(model.InvalidArgument,
			"%s is not a loopback address; listen on 127.0.0.1:0 or unix:PATH", address)
	}
	var listener net.Listener
	var err error
	if isSocket {
		listener, err = listenPrivately(path)
	} else {
		listener, err = net.Listen("tcp", address)
	}
	if err != nil {
		return nil, "", model.Problemf(model.InvalidArgument,
			"cannot listen on %s (%v); choose another address", address, err)
	}
	if isSocket {
		return listener, address, nil
	}
	return listener, "http://" + listener.Addr().String(), nil
}

func listenPrivately(path string) (net.Listener, error) {
	removeDeadSocket(path)
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}

func removeDeadSocket(path string) {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSocket == 0 {
		return
	}
	conn, err := net.Dial("unix", path)
	if err == nil {
		_ = conn.Close()
		return
	}
	_ = os.Remove(path)
}

// Serve answers until ctx ends, then stops all that the host runs. A call under way
// is cancelled, and still gets its reply.
func (s *Server) Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	s.life = ctx
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	safe.Go(func() { failed <- server.Serve(listener) })
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	_ = listener.Close()
	s.Host.Close()
	lastReplies, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	unanswered := server.Shutdown(lastReplies)
	if unanswered != nil {
		_ = server.Close()
	}
	return err
}

package main

import (
	"context"
	"log/slog"
	"sync"

	"codeintel/core"
	"codeintel/core/session"
	"codeintel/mcp"
)

// ownHost runs an MCP client's tools in this process.
type ownHost struct {
	context *session.Context
	log     *slog.Logger
	booted  sync.Once
}

func newBackend(client core.ClientSpec, log *slog.Logger) (mcp.Backend, error) {
	host, err := session.NewHost(client.Env)
	if err != nil {
		return nil, err
	}
	c, err := core.OpenClient(host, client, log)
	if err != nil {
		host.Close()
		return nil, err
	}
	return &ownHost{context: c, log: log}, nil
}

func (h *ownHost) Start(ctx context.Context) {
	h.booted.Do(func() { core.BootClient(ctx, h.context, h.log) })
}

func (h *ownHost) Call(ctx context.Context, call core.ClientCall, progress func(string)) (core.ClientReply, error) {
	h.Start(context.WithoutCancel(ctx))
	return core.CallForClient(session.WithCaller(ctx, session.Caller{Progress: progress}), h.context, call), nil
}

func (h *ownHost) Close() { h.context.Host.Close() }

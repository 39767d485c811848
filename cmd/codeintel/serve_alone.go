package main

import (
	"context"

	"codeintel/core"
	"codeintel/core/session"
)

// ownHost runs an MCP client's tools in this process. It is for where there can be no
// sidecar, as in a sandbox or a state folder that allows no socket.
type ownHost struct{ context *session.Context }

func openOwnHost(life context.Context, client core.ClientSpec, note func(string)) (link, error) {
	host, err := session.NewHost(client.Env)
	if err != nil {
		return nil, err
	}
	c, err := core.OpenClient(host, client)
	if err != nil {
		host.Close()
		return nil, err
	}
	tendMemory(life)
	core.Start(host)
	core.BootClient(life, c, note)
	return ownHost{c}, nil
}

func (h ownHost) Call(ctx context.Context, call core.ClientCall, progress func(string)) (core.ClientReply, error) {
	return core.CallForClient(ctx, h.context, call, progress), nil
}

func (ownHost) Ended() bool { return false }

func (h ownHost) Close() { h.context.Host.Close() }

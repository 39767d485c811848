package main

import (
	"context"
	"crypto/rand"
	"io"
	"os"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/config"
	"codeintel/core/session"
	"codeintel/httpapi"
	"codeintel/internal/root"
	"codeintel/internal/safe"
)

func init() { register(sidecarCommand) }

func sidecarCommand() *cobra.Command {
	var listen string
	var leaseStdin, shared bool
	command := &cobra.Command{
		Use: "sidecar", GroupID: groupServe, Args: operands(0, 0),
		Short: "Serve the HTTP API",
		Long: `Serve the HTTP API. The first line of output is {"url", "token", "version"}.
Every request needs the token; GET /v1/openapi.json describes the routes.`,
		RunE: func(command *cobra.Command, _ []string) error {
			tendMemory(command.Context())
			env := root.Env(os.Environ())
			if shared {
				env = config.WithoutVariables(env)
			}
			host, err := session.NewHost(env)
			if err != nil {
				return err
			}
			defer host.Close()
			ctx, stop := context.WithCancel(command.Context())
			defer stop()
			server := &httpapi.Server{
				Host: host, Token: rand.Text(), Version: version, CommandLine: shared, Shutdown: stop,
			}
			if shared {
				return serveShared(ctx, server)
			}
			listener, url, err := httpapi.Listen(listen)
			if err != nil {
				return err
			}
			if leaseStdin {
				safe.Go(func() {
					_, _ = io.Copy(io.Discard, os.Stdin)
					stop()
				})
			}
			announce(server, url)
			return server.Serve(ctx, listener, server.Handler())
		},
	}
	command.Flags().StringVar(&listen, "listen", "127.0.0.1:0", "a loopback HOST:PORT, or unix:PATH")
	command.Flags().BoolVar(&leaseStdin, "lease-stdin", false, "exit when standard input closes")
	command.Flags().BoolVar(&shared, "shared", false, "be the background process of commands, hooks and MCP servers")
	_ = command.Flags().MarkHidden("shared")
	return command
}

func announce(server *httpapi.Server, url string) {
	core.Start(server.Host)
	emitLine(string(core.Encode(httpapi.Address{URL: url, Token: server.Token, Version: version})))
}

package httpapi

import (
	"context"
	"net/http"

	"codeintel/core"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/toolchain"
)

// Toolchain is the state of the pinned tools.
type Toolchain struct {
	// Installed: every default tool is there.
	Installed bool                   `json:"installed"`
	Location  string                 `json:"location"`
	Tools     []toolchain.ToolStatus `json:"tools"`
	// Model is the one that search uses by default.
	Model toolchain.EmbeddingStatus `json:"model"`
}

// InstallRequest names what to install.
type InstallRequest struct {
	Languages []string `json:"languages,omitempty" doc:"None means the default tools."`
}

// Outcome is the last line of an install or a repair. Each line before it is progress.
type Outcome struct {
	Done   bool       `json:"done"`
	Status string     `json:"status"` // "ok" or "unavailable"
	Code   model.Code `json:"code,omitempty"`
	Reason string     `json:"reason,omitempty"`
}

// Health describes the sidecar.
type Health struct {
	Version  string `json:"version"`
	Contexts int    `json:"contexts"`
}

func (s *Server) hostRoutes() []route {
	return []route{
		{
			http.MethodGet, "/v1/health",
			"The sidecar's version.",
			nil, Health{}, s.health,
		},
		{
			http.MethodGet, "/v1/tools",
			"The tools, with their argument schemas.",
			nil, []map[string]any{}, func(x *exchange) error { return x.reply(core.Tools()) },
		},
		{
			http.MethodGet, "/v1/openapi.json",
			"This document.",
			nil, map[string]any{}, func(x *exchange) error { return x.reply(s.OpenAPI()) },
		},
		{
			http.MethodGet, "/v1/toolchain",
			"The state of the pinned tools.",
			nil, Toolchain{}, s.describeToolchain,
		},
		{
			http.MethodPost, "/v1/toolchain/install",
			"Install tools; JSON lines of progress, then the outcome.",
			InstallRequest{}, Outcome{}, s.install,
		},
		{
			http.MethodPost, "/v1/toolchain/repair",
			"Replace damaged tools; JSON lines of progress, then the outcome.",
			nil, Outcome{}, s.repair,
		},
		{
			http.MethodPost, "/v1/shutdown",
			"Stop every server and session, and exit.",
			nil, done{}, s.shutDown,
		},
	}
}

func (s *Server) health(x *exchange) error {
	return x.reply(Health{Version: s.Version, Contexts: len(s.Host.Contexts())})
}

func (s *Server) shutDown(x *exchange) error {
	s.Shutdown()
	return x.reply(done{true})
}

func (s *Server) describeToolchain(x *exchange) error {
	state := Toolchain{Installed: true, Location: s.Host.Tools.Location(), Tools: s.Host.Tools.Status()}
	state.Model = s.Host.Tools.EmbeddingStatus(toolchain.DefaultEmbedding)
	for _, tool := range state.Tools {
		state.Installed = state.Installed && (tool.Installed || !tool.Default)
	}
	return x.reply(state)
}

func (s *Server) install(x *exchange) error {
	var request InstallRequest
	if err := x.decode(&request); err != nil {
		return err
	}
	return x.stream(func(ctx context.Context, progress func(toolchain.Progress)) error {
		if len(request.Languages) == 0 {
			return s.Host.Tools.Install(ctx, toolchain.Defaults(), progress)
		}
		// No project is named, so the state folder stands in as the place to take no program from.
		return lang.Install(ctx, s.Host.Tools, request.Languages, "", root.Root(s.Host.Dirs.Home), progress)
	})
}

func (s *Server) repair(x *exchange) error {
	return x.stream(func(ctx context.Context, progress func(toolchain.Progress)) error {
		if err := s.Host.Tools.Repair(ctx, s.Host.StopAll, progress); err != nil {
			return err
		}
		// Search works without the model, and a failed download shows in the progress.
		_ = s.Host.Tools.InstallEmbedding(ctx, toolchain.DefaultEmbedding, progress)
		return nil
	})
}

// stream sends a line for each event of work, then the outcome.
func (x *exchange) stream(work func(context.Context, func(toolchain.Progress)) error) error {
	outcome := Outcome{Done: true, Status: "ok"}
	err := work(x.request.Context(), func(p toolchain.Progress) { x.sendLine(p) })
	if err != nil {
		problem := model.AsProblem(err)
		outcome.Status, outcome.Code, outcome.Reason = string(model.Unavailable), problem.Code, problem.Reason
	}
	x.sendLine(outcome)
	return nil
}

package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/go-chi/chi/v5"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/session"
	"codeintel/internal/model"
)

const (
	contextPath = "/v1/contexts/{id}"
	toolPath    = contextPath + "/tools/{tool}"
)

// GrantRequest gives or revokes a grant.
type GrantRequest struct {
	Fingerprint string `json:"fingerprint" required:"true" doc:"The one that the user reviewed."`
	Enabled     any    `json:"enabled" required:"true" doc:"Anything but true revokes."`
}

// ContextReply is a context's review, and its status once semantic access is granted.
type ContextReply struct {
	session.Review
	Workspace core.Result `json:"workspace,omitempty"`
}

type done struct {
	OK bool `json:"ok"`
}

func (s *Server) contextRoutes() []route {
	return append([]route{
		{
			http.MethodPost, "/v1/contexts",
			"Open a context. Nothing starts.",
			session.Spec{}, ContextReply{}, s.openContext,
		},
		{
			http.MethodGet, contextPath,
			"The review and status.",
			nil, ContextReply{}, inContext(review),
		},
		{
			http.MethodDelete, contextPath,
			"Release all that the context owns.",
			nil, done{}, inContext(closeContext),
		},
		{
			http.MethodPut, contextPath + "/grants/{kind}",
			"Grant or revoke semantic, debug, evaluate or project.",
			GrantRequest{}, ContextReply{}, inContext(grant),
		},
		{
			http.MethodPut, contextPath + "/secrets",
			"Replace the secrets, which stay in memory.",
			map[string]string{}, done{}, inContext(setSecrets),
		},
		{
			http.MethodPost, toolPath,
			"Call a tool.",
			nil, nil, inContext(callTool),
		},
		sourceRoute(),
		languagesRoute(),
		affectedRoute,
	}, overviewRoutes()...)
}

func inContext(handle func(*exchange, *session.Context) error) func(*exchange) error {
	return func(x *exchange) error {
		c, err := x.context()
		if err != nil {
			return err
		}
		return handle(x, c)
	}
}

func (s *Server) openContext(x *exchange) error {
	var spec session.Spec
	if err := x.decode(&spec); err != nil {
		return err
	}
	if s.CommandLine {
		spec.Consent = []access.Kind{access.Semantic, access.Debug, access.Evaluate}
		spec.MayInstall, spec.Expires = true, true
		spec.Defaults = map[string]any{"request_seconds": 3600, "debug_any_program": true}
	}
	c, err := s.Host.Open(spec)
	x.hangUpIfEnding()
	if err != nil {
		return err
	}
	described, err := c.Review()
	if err != nil {
		return err
	}
	return x.reply(ContextReply{Review: described})
}

func review(x *exchange, c *session.Context) error {
	described, err := c.Review()
	if err != nil {
		return err
	}
	reply := ContextReply{Review: session.Scrub(c, described)}
	if described.Grants[access.Semantic] {
		reply.Workspace = core.Call(x.request.Context(), c, "code_inspect", nil).Result
	}
	write(x.writer, http.StatusOK, jsonType, core.Encode(reply))
	return nil
}

func closeContext(x *exchange, c *session.Context) error {
	c.Close()
	return x.reply(done{true})
}

func grant(x *exchange, c *session.Context) error {
	var request GrantRequest
	if err := x.decode(&request); err != nil {
		return err
	}
	kind := access.Kind(chi.URLParam(x.request, "kind"))
	if err := c.Grant(kind, request.Fingerprint, request.Enabled == true); err != nil {
		return err
	}
	return review(x, c)
}

func setSecrets(x *exchange, c *session.Context) error {
	var secrets map[string]string
	if err := x.decode(&secrets); err != nil {
		return err
	}
	c.Secrets.Set(secrets)
	return x.reply(done{true})
}

func callTool(x *exchange, c *session.Context) error {
	name := chi.URLParam(x.request, "tool")
	if err := core.CheckName(name); err != nil {
		return err
	}
	arguments, err := x.body()
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(arguments)) > 0 && !json.Valid(arguments) {
		return model.Problemf(BadRequest, "the request body is not valid JSON; send the tool's arguments as one object")
	}
	return x.run(func(ctx context.Context) core.Reply { return core.Call(ctx, c, name, arguments) })
}

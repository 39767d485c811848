// Package httpapi serves the core over HTTP, and is the client that the command
// line uses. It decodes, calls the core and renders; it decides nothing. Only a
// local caller with the token gets past the door.
package httpapi

import (
	"context"
	"crypto/subtle"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"codeintel/core/session"
	"codeintel/internal/model"
)

// The codes of requests that are refused before any work.
const (
	Unauthorized model.Code = "unauthorized"
	Forbidden    model.Code = "forbidden"
	BadRequest   model.Code = "bad_request"
)

// Server is the API of one host.
type Server struct {
	Host    *session.Host
	Token   string
	Version string
	// CommandLine: the callers are the user's own commands and MCP servers. Running one is consent
	// to what it says, may install a missing tool, and gets whole replies.
	CommandLine bool
	// Shutdown begins the end of the process.
	Shutdown func()

	life context.Context // set by Serve
}

// route is declared once, for the router and for the OpenAPI document.
type route struct {
	method, path, summary string
	body, reply           any // values of the types that are sent; nil for none
	handle                func(*exchange) error
}

func (s *Server) routes() []route {
	return slices.Concat(s.contextRoutes(), s.feedbackRoutes(), s.hostRoutes())
}

// Handler serves every route behind the token check.
func (s *Server) Handler() http.Handler {
	router := chi.NewRouter()
	router.Use(s.guard)
	routes := s.routes()
	if s.CommandLine {
		routes = slices.Concat(routes, s.leaseRoutes(), s.hookRoutes())
	}
	for _, r := range routes {
		router.MethodFunc(r.method, r.path, func(w http.ResponseWriter, request *http.Request) {
			x := &exchange{server: s, writer: w, request: request}
			if err := r.handle(x); err != nil {
				x.refuse(err)
			}
		})
	}
	unknown := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, request *http.Request) {
			writeFailure(w, status, model.Problemf(model.NotFound,
				"there is no such route or method; GET /v1/openapi.json lists them"))
		}
	}
	router.NotFound(unknown(http.StatusNotFound))
	router.MethodNotAllowed(unknown(http.StatusMethodNotAllowed))
	return router
}

func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
		local, _ := request.Context().Value(http.LocalAddrContextKey).(net.Addr)
		overSocket := local != nil && local.Network() == "unix"
		switch {
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(s.Token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeFailure(w, http.StatusUnauthorized, model.Problemf(Unauthorized,
				"the token is missing or wrong; send the one that the sidecar printed, as Authorization: Bearer TOKEN"))
		case request.Header.Get("Origin") != "" || request.Header.Get("Sec-Fetch-Site") != "":
			writeFailure(w, http.StatusForbidden, model.Problemf(Forbidden,
				"browsers may not call this API; call it from a local program"))
		case !overSocket && (!isLoopback(request.Host) || !isLoopback(request.RemoteAddr)):
			writeFailure(w, http.StatusForbidden, model.Problemf(Forbidden,
				"only loopback addresses are served; use the URL that the sidecar printed"))
		default:
			next.ServeHTTP(w, request)
		}
	})
}

func isLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

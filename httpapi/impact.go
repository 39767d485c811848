package httpapi

import (
	"context"
	"net/http"

	"codeintel/core"
	"codeintel/core/intel"
	"codeintel/core/session"
)

// AffectedRequest asks which tests the changes since a revision can reach.
type AffectedRequest struct {
	Since string `json:"since" required:"true" max:"1024" doc:"A git revision, such as HEAD or main."`
}

var affectedRoute = route{
	http.MethodPost, contextPath + "/affected", "The tests that the changes since a revision can reach.",
	AffectedRequest{}, intel.Affected{}, inContext(func(x *exchange, c *session.Context) error {
		var request AffectedRequest
		if err := x.decode(&request); err != nil {
			return err
		}
		return x.run(func(ctx context.Context) core.Reply { return core.AffectedTests(ctx, c, request.Since) })
	}),
}

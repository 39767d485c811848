package httpapi

import (
	"codeintel/core"
	"codeintel/internal/model"
)

// EndPath is the route that ends a conversation. It names no root, which may be gone by then.
const EndPath = "/v1/end"

// Ending says whose conversation is over.
type Ending struct {
	Owner string `json:"owner" required:"true" doc:"As given when its contexts were opened."`
}

func (s *Server) endConversation(x *exchange) error {
	var ending Ending
	if err := x.decode(&ending); err != nil {
		return err
	}
	if ending.Owner == "" {
		return model.Problemf(BadRequest, "owner is empty; delete a context that has no owner by its id")
	}
	core.EndConversation(s.Host, ending.Owner)
	return x.reply(done{true})
}

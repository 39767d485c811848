package httpapi

import (
	"net/http"
	"slices"

	"codeintel/core"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// EndPath is the route that ends a conversation. It names no root, which may be gone by then.
const EndPath = "/v1/end"

// RootsPath lists the roots on which a conversation has contexts. Only the shared sidecar has it.
const RootsPath = "/v1/roots"

// Conversation names one by the owner of its contexts.
type Conversation struct {
	Owner string `json:"owner" required:"true" doc:"As given when its contexts were opened."`
}

func (s *Server) endConversation(x *exchange) error {
	var ending Conversation
	if err := x.decode(&ending); err != nil {
		return err
	}
	if ending.Owner == "" {
		return model.Problemf(BadRequest, "owner is empty; delete a context that has no owner by its id")
	}
	core.EndConversation(s.Host, ending.Owner)
	return x.reply(done{true})
}

// hookRoutes let a hook follow its agent from one root to another.
func (s *Server) hookRoutes() []route {
	return []route{
		{method: http.MethodPost, path: RootsPath, handle: s.listRoots},
		{method: http.MethodPost, path: contextPath + "/away", handle: answerWith(core.Away)},
	}
}

func (s *Server) listRoots(x *exchange) error {
	var conversation Conversation
	if err := x.decode(&conversation); err != nil {
		return err
	}
	roots := []root.Root{}
	for _, c := range s.Host.Contexts() {
		if c.Owner == conversation.Owner {
			roots = append(roots, c.Root)
		}
	}
	slices.Sort(roots)
	write(x.writer, http.StatusOK, jsonType, core.Encode(slices.Compact(roots)))
	return nil
}

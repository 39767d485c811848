package httpapi

import (
	"encoding/json"
	"net/http"

	"codeintel/core"
	"codeintel/core/session"
	"codeintel/internal/model"
)

// LeasesPath begins the routes by which an MCP server works in the shared sidecar. A server
// outlives upgrades, so they must keep their meaning, and both sides ignore unknown fields.
const LeasesPath = "/v1/leases"

// leaseLine is one line of a lease's reply. The first has the id.
type leaseLine struct {
	ID   string `json:"id,omitempty"`
	Note string `json:"note,omitempty"`
}

func (s *Server) leaseRoutes() []route {
	return []route{
		{method: http.MethodPost, path: LeasesPath, handle: s.holdLease},
		{method: http.MethodPost, path: LeasesPath + "/{id}", handle: inContext(callForClient)},
		{method: http.MethodDelete, path: LeasesPath + "/{id}", handle: inContext(closeContext)},
	}
}

// holdLease keeps a context open for as long as the request is, which ends even if the caller is killed.
func (s *Server) holdLease(x *exchange) error {
	var client core.ClientSpec
	if err := x.decodeLoosely(&client); err != nil {
		return err
	}
	c, err := core.OpenClient(s.Host, client)
	x.hangUpIfEnding()
	if err != nil {
		return err
	}
	defer c.Close()
	ctx := x.request.Context()
	x.sendLine(leaseLine{ID: c.ID})
	core.BootClient(ctx, c, func(note string) { x.sendLine(leaseLine{Note: note}) })
	<-ctx.Done()
	return nil
}

func callForClient(x *exchange, c *session.Context) error {
	var call core.ClientCall
	if err := x.decodeLoosely(&call); err != nil {
		return err
	}
	progress, end := x.progress()
	reply := core.CallForClient(x.request.Context(), c, call, progress)
	end()
	write(x.writer, http.StatusOK, jsonType, core.Encode(reply))
	return nil
}

func (x *exchange) decodeLoosely(into any) error {
	body, err := x.body()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(body, into); err != nil {
		return model.Problemf(BadRequest, "the request body: %v", err)
	}
	return nil
}

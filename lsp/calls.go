package lsp

import (
	"cmp"
	"context"
	"encoding/json"

	"go.lsp.dev/protocol"

	"codeintel/internal/model"
)

// Call joins a function to one that it calls or is called by.
type Call struct {
	Other model.Symbol
	Sites []model.Location // in the calling function
}

// Direction picks callers or callees.
type Direction string

// The two directions.
const (
	Callers Direction = protocol.MethodCallHierarchyIncomingCalls
	Callees Direction = protocol.MethodCallHierarchyOutgoingCalls
)

// Calls lists the callers or callees of what is at a position. If nothing
// callable is there, the error is model.NotFound.
func (s *Session) Calls(ctx context.Context, direction Direction, doc Document, position model.Offset) ([]Call, error) {
	if err := s.require(CallHierarchy); err != nil {
		return nil, err
	}
	var items []json.RawMessage // handed back whole, with the server's private data
	if err := s.call(ctx, CallHierarchy.method, s.at(doc, position), &items); err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, model.Problemf(model.NotFound,
			"server %s sees no function there; name one, or ask for references", s.launch.Name)
	}
	var calls []Call
	for _, item := range items {
		var subject wireSymbol
		_ = json.Unmarshal(item, &subject) // only its URI is wanted; without one, the sites become gaps
		var reply []struct {
			From, To   *wireSymbol
			FromRanges []wireRange
		}
		if err := s.call(ctx, string(direction), object{"item": item}, &reply); err != nil {
			return nil, err
		}
		for _, edge := range reply {
			other, ok := s.foreignSymbol(*cmp.Or(edge.From, edge.To, &wireSymbol{}))
			if !ok {
				continue
			}
			call, caller := Call{Other: other}, cmp.Or(edge.From, &subject)
			for _, within := range edge.FromRanges {
				if site, ok := s.locate(caller.URI, within); ok {
					call.Sites = append(call.Sites, site)
				}
			}
			call.Sites = SortLocations(call.Sites)
			calls = append(calls, call)
		}
	}
	return calls, nil
}

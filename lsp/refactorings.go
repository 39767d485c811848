package lsp

import (
	"cmp"
	"context"
	"encoding/json"

	"go.lsp.dev/protocol"

	"codeintel/internal/model"
)

// The kinds of code action that restructure code. A server's own kinds start with these.
const (
	Extract = "refactor.extract"
	Inline  = "refactor.inline"
)

// capture takes the edit that a server asks for while one of its commands runs.
type capture chan json.RawMessage

// applyEdit answers a server that wants an edit made. None is: at most it is captured.
func (in *instance) applyEdit(params json.RawMessage) object {
	if waiting := in.capturing.Load(); waiting != nil {
		select {
		case *waiting <- params:
			// A refusal would make the command fail. The server learns of changes only from us.
			return object{"applied": true}
		default:
		}
	}
	return object{"applied": false, "failureReason": "edits are applied only from a previewed proposal"}
}

// Refactor returns the edit of an Extract or Inline action. If that takes a command, the command is run and the
// edit that it asks for is captured. Only the trial lane may, since the server then takes the edit for made.
func (s *Session) Refactor(ctx context.Context, action Action) ([]Step, error) {
	if !s.trial {
		panic("lsp: command outside the trial lane")
	}
	if action.edit != nil && action.Disabled == "" {
		return s.steps(*action.edit)
	}
	if !action.CommandOnly || action.Disabled != "" {
		return s.Resolve(ctx, action)
	}
	var wire struct {
		Command struct {
			Command   string            `json:"command"`
			Arguments []json.RawMessage `json:"arguments"`
		}
	}
	if json.Unmarshal(action.raw, &wire) != nil {
		_ = json.Unmarshal(action.raw, &wire.Command) // the action is a bare command
	}
	asked := make(capture, 1)
	s.capturing.Store(&asked)
	defer s.capturing.Store(nil)
	var result any
	err := s.call(ctx, protocol.MethodWorkspaceExecuteCommand, wire.Command, &result)
	select {
	case params := <-asked: // the command may go on to fail, for want of an editor to start a rename in
		var request struct{ Edit wireWorkspaceEdit }
		if err := json.Unmarshal(params, &request); err != nil {
			return nil, s.refuseEdit("it is not in a form that LSP allows (%v)", err)
		}
		return s.steps(request.Edit)
	default:
		return nil, cmp.Or[error](err, model.Problemf(model.Unsupported,
			"server %s gave no edit for %q; make this change by hand", s.launch.Name, action.Title))
	}
}

package dap

import (
	"cmp"
	"context"
	"slices"

	godap "github.com/google/go-dap"

	"codeintel/internal/model"
)

// Evaluate runs an expression in a frame, with whatever effects it has.
func (s *Session) Evaluate(ctx context.Context, generation, frameID int, expression string) (Variable, error) {
	st, frame, err := s.redeem(generation, frameID, true)
	if err != nil {
		return Variable{}, err
	}
	defer st.expireView()
	var body godap.EvaluateResponseBody
	// Not go-dap's struct, which would leave out a frame numbered 0.
	err = frame.peer.call(ctx, "evaluate", map[string]any{
		"expression": expression, "frameId": frame.id, "context": cmp.Or(s.spec.Adapter.Quirks.EvaluateContext, "repl"),
	}, &body)
	return s.variable(ctx, st, frame.peer, godap.Variable{
		Name: expression, Value: body.Result, Type: body.Type,
		VariablesReference: body.VariablesReference, IndexedVariables: body.IndexedVariables,
		NamedVariables: body.NamedVariables,
	}), err
}

// SetVariable assigns the value of an expression to a part of the container that
// reference names or, if that is 0, to a variable that a frame can see.
func (s *Session) SetVariable(
	ctx context.Context,
	generation, frameID, reference int,
	name, value string,
) (Variable, error) {
	st, place, err := s.redeem(generation, cmp.Or(reference, frameID), reference == 0)
	if err != nil {
		return Variable{}, err
	}
	defer st.expireView()
	p, container := place.peer, place.id
	if place.frame {
		if container, err = s.scopeHolding(ctx, st, place, name); err != nil {
			return Variable{}, err
		}
	}
	var body godap.Variable // both responses use its field names
	switch {
	case container != 0 && p.can().SupportsSetVariable:
		err = p.call(
			ctx,
			"setVariable",
			godap.SetVariableArguments{VariablesReference: container, Name: name, Value: value},
			&body,
		)
	case place.frame && p.can().SupportsSetExpression:
		err = p.call(ctx, "setExpression",
			map[string]any{"expression": name, "value": value, "frameId": place.id}, &body)
	case container == 0:
		err = model.Problemf(
			model.NotFound,
			"the frame has no local named %s; give the variables_reference of what holds it",
			name,
		)
	default:
		err = model.Problemf(
			model.Unsupported,
			"%s cannot set this variable; try evaluating an assignment",
			s.spec.Adapter.Title,
		)
	}
	body.Name = name
	return s.variable(ctx, st, p, body), err
}

// scopeHolding returns the adapter's reference for the local scope that has name, or 0.
func (s *Session) scopeHolding(ctx context.Context, st *stop, frame handle, name string) (int, error) {
	scopes, err := frame.peer.scopes(ctx, frame.id)
	if err != nil {
		return 0, err
	}
	for _, scope := range localScopes(scopes) {
		for start, more := 0, scope.VariablesReference != 0; more; start += VariablesPerPage {
			var variables []Variable
			if variables, more, err = s.variables(
				ctx,
				st,
				handle{peer: frame.peer, id: scope.VariablesReference},
				start,
			); err != nil {
				return 0, err
			}
			if slices.ContainsFunc(variables, func(v Variable) bool { return v.Name == name }) {
				return scope.VariablesReference, nil
			}
		}
	}
	return 0, nil
}

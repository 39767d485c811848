package node

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	godap "github.com/google/go-dap"
)

// evaluationMillis ends an expression that never returns, before the client gives up.
const evaluationMillis = 10_000

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (t *target) callOn(this remoteObject, function, group string, arguments ...remoteObject) (remoteObject, error) {
	passed := make([]object, len(arguments))
	for i, argument := range arguments {
		passed[i] = argument.argument()
	}
	return t.run("Runtime.callFunctionOn", object{
		"objectId": this.ObjectID, "functionDeclaration": function, "arguments": passed,
		"objectGroup": group, "silent": true,
	})
}

// evaluateIn runs an expression in a live frame, or among the kept scopes of one that has unwound.
func (t *target) evaluateIn(frame callFrame, expression string) (remoteObject, error) {
	if frame.CallFrameID != "" {
		return t.run("Debugger.evaluateOnCallFrame", object{
			"callFrameId": frame.CallFrameID, "expression": expression,
			"objectGroup": stopGroup, "silent": true, "timeout": evaluationMillis,
		})
	}
	var within strings.Builder
	objects := []remoteObject{frame.This}
	for _, s := range slices.Backward(frame.ScopeChain[:len(frame.ScopeChain)-1]) {
		fmt.Fprintf(&within, "with (arguments[%d]) ", len(objects))
		objects = append(objects, s.Object)
	}
	function := fmt.Sprintf(
		"function () { %s return (function () { return eval(%s) }).call(arguments[0]) }",
		&within,
		quote(expression),
	)
	return t.callOn(frame.ScopeChain[0].Object, function, stopGroup, objects...)
}

// evaluate runs a client's expression, which may change anything.
func (h handle) evaluate(expression string) (remoteObject, error) {
	h.target.mu.Lock()
	h.stop.assigned = true
	h.target.mu.Unlock()
	if trimmed := strings.TrimSpace(expression); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		expression = "(" + trimmed + ")" // an object, not a block
	}
	return h.target.evaluateIn(h.frame, expression)
}

func (a *adapter) evaluate(arguments godap.EvaluateArguments) (any, error) {
	h, err := a.redeem(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	value, err := h.evaluate(arguments.Expression)
	variable := h.variable("", value)
	return godap.EvaluateResponseBody{
		Result:             variable.Value,
		Type:               variable.Type,
		VariablesReference: variable.VariablesReference,
	}, err
}

func (a *adapter) setExpression(arguments godap.SetExpressionArguments) (any, error) {
	h, err := a.redeem(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	value, err := h.evaluate(fmt.Sprintf("%s = (%s)", arguments.Expression, arguments.Value))
	return h.variable(arguments.Expression, value), err
}

func (a *adapter) setVariable(arguments godap.SetVariableArguments) (any, error) {
	h, err := a.redeem(arguments.VariablesReference)
	switch {
	case err != nil:
		return nil, err
	case h.scopes != nil && h.shadowed(arguments.Name):
		return nil, errors.New("an inner variable of that name hides this one")
	case h.scopes != nil:
		value, err := h.evaluate(fmt.Sprintf("%s = (%s)", arguments.Name, arguments.Value))
		return h.variable(arguments.Name, value), err
	case h.value.Subtype == "map" || h.value.Subtype == "set":
		return nil, errors.New("entries of a Map or a Set have no names; evaluate a call of its own method")
	}
	value, err := h.evaluate(arguments.Value)
	if err == nil {
		function := fmt.Sprintf(`function (value) { "use strict"; return this[%s] = value }`, quote(arguments.Name))
		value, err = h.target.callOn(h.value, function, stopGroup, value)
	}
	return h.variable(arguments.Name, value), err
}

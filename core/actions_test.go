package core_test

import (
	"slices"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/internal/model"
	"codeintel/internal/strict"
	"codeintel/internal/testbed"
)

// A new action or argument must be entered in its tool's Actions, or it could be dropped in silence.
func TestEveryActionDeclaresItsArguments(t *testing.T) {
	ofEveryAction := []string{"action", "session_id", "stop_generation", "wait_seconds", "frame_id", "proposal_id"}
	for _, tool := range core.Tools() {
		properties := tool.InputSchema.Properties
		if properties["action"] == nil && tool.Actions == nil {
			continue
		}
		for name := range properties {
			if !tool.Actions.Uses(name) && !slices.Contains(ofEveryAction, name) {
				t.Errorf("no action of %s takes %s", tool.Name, name)
			}
		}
		if properties["action"] == nil {
			continue
		}
		for _, action := range properties["action"].Enum {
			declares := func(row strict.Action) bool { return slices.Contains(strings.Fields(row.Names), action.(string)) }
			if !slices.ContainsFunc(tool.Actions, declares) {
				t.Errorf("%s does not say what %s takes", tool.Name, action)
			}
		}
	}
}

func TestUnusedArgumentsAreRefusedByEveryTool(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	for _, c := range []struct {
		tool, unused string
		arguments    object
	}{
		{"code_inspect", "since", object{"action": "references", "symbol": "a", "since": "HEAD"}},
		{"code_inspect", "symbol", object{"action": "diagnostics", "path": "a.fake", "symbol": "a"}},
		{"code_inspect", "line", object{"action": "references", "symbol": "a", "path": ".", "line": 3}},
		{"code_propose", "symbol", object{"action": "move_file", "path": "a.fake", "symbol": "a", "new_path": "b"}},
		{"code_propose", "line", object{"action": "format", "path": "a.fake", "line": 3}},
		{"code_apply", "accept_risks", object{"proposal_id": "e1", "undo": true, "accept_risks": true}},
		{"debug_control", "lines", object{"action": "continue", "session_id": "d1", "lines": []int{3}}},
		{"debug_inspect", "frame_id", object{"action": "stack", "session_id": "d1", "frame_id": 2}},
		{"debug_evaluate", "value", object{"session_id": "d1", "expression": "a", "value": "1"}},
	} {
		testbed.WantFailure(t, s.agent.Call(c.tool, c.arguments), model.InvalidArgument, "does not use "+c.unused)
	}
	filled := object{"path": "a.fake", "symbol": "", "line": 0, "column": 0, "query": "", "since": nil, "start": 0}
	if reply := s.agent.Inspect("diagnostics", filled); reply.Failed() {
		t.Errorf("empty values were refused: %s", reply.Text())
	}
}

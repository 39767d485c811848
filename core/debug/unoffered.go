package debug

import (
	"encoding/json"
	"strings"

	"codeintel/internal/model"
)

var (
	errAttach = model.Problemf(model.Unsupported,
		"attaching to a running process is not offered; end it, and start the same command under the debugger "+
			"with debug_launch or `codeintel debug -- COMMAND`")
	errMemory = model.Problemf(model.Unsupported,
		"memory and disassembly are not offered; "+
			"read values with debug_inspect action variables, or with debug_evaluate")
	errEvaluate = model.Problemf(model.InvalidArgument,
		"that is another tool; call debug_evaluate with expression, or with name and value")
)

// Other debuggers' words, in lower case and without underscores.
var (
	foreignActions = map[string]error{
		"attach": errAttach, "disassemble": errMemory, "readmemory": errMemory, "writememory": errMemory,
		"evaluate": errEvaluate, "eval": errEvaluate, "setvariable": errEvaluate,
	}
	attachArguments = map[string]bool{"attach": true, "pid": true, "processid": true, "connect": true, "port": true}
)

// Unoffered explains refused arguments that ask for what other debuggers do. For any others it returns nil.
func Unoffered(arguments json.RawMessage) error {
	var fields map[string]any
	_ = json.Unmarshal(arguments, &fields) // what is no object asks for nothing
	plain := func(word string) string { return strings.ReplaceAll(strings.ToLower(word), "_", "") }
	for _, key := range []string{"action", "request"} {
		word, _ := fields[key].(string)
		if refusal := foreignActions[plain(word)]; refusal != nil {
			return refusal
		}
	}
	for key := range fields {
		if attachArguments[plain(key)] {
			return errAttach
		}
	}
	return nil
}

package main

import (
	"bytes"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/internal/testbed"
)

// hostile clears the screen in two ways, reverses text, and tries to start a line of its own.
const hostile = "x\x1b[2J\u009b2J\u202e\x7f\nFORGED"

var steering = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{202e}]|(?m:^FORGED)`)

// wantHarmless also wants the text to be about the hostile name, since silence would pass.
func wantHarmless(t *testing.T, what, text string) {
	t.Helper()
	if found := steering.FindString(text); found != "" || !strings.Contains(text, "FORGED") {
		t.Errorf(
			"%s shows %q, or not the name:\n%s",
			what,
			found,
			strings.ToValidUTF8(strings.NewReplacer("\x1b", "ESC", "\u009b", "CSI", "\u202e", "RLO").Replace(text), "?"),
		)
	}
}

func (s shell) output(input any, args ...string) (stdout, both string) {
	command, out, errors := s.command(args...), new(strings.Builder), new(strings.Builder)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(core.Encode(input)), out, errors
	_ = command.Run() // what it printed is judged
	return out.String(), out.String() + errors.String()
}

func TestNamesAndMessagesSteerNoTerminalAndForgeNoLine(t *testing.T) {
	t.Parallel()
	type object = testbed.Object
	p := testbed.NewProject(t, `-- tsconfig.json --
{}
-- package.json --
{"devDependencies": {"typescript": "7"}}
-- lib.ts --
export function area() { return 1; }
`)
	p.Commit()
	file, literal := hostile+".ts", strings.ReplaceAll(hostile, "\n", `\n`)
	source := "import { area } from './lib';\nexport class Shape {\n  '" + literal + "'() { return area(); }\n}\nexport function twice() { return area(); }\n"
	p.Write(file, source)
	p.Write(
		hostile+"/run.js",
		"function outer() { const held = {'"+literal+"': '"+literal+"'};\nconsole.log('"+literal+"');\nthrow new Error('"+literal+"'); }\nouter();\n",
	)
	p.Write(hostile+"/binary.ts", "area\x00")
	user := newShell(t, p)
	user.env = user.env.Without("CLAUDE_PROJECT_DIR")

	event := object{"session_id": "one", "cwd": p.Dir, "tool_input": object{"file_path": file}}
	user.output(nil, "check", file)
	user.output(event, "hook", "start")
	p.Write(file, source+"const wrong: '"+literal+" [click](link) {0}' = 1;\n")
	var told string
	testbed.Eventually(t, "the hook tells of the error", func() bool {
		told, _ = user.output(event, "hook", "post-edit")
		return strings.Contains(told, "not assignable")
	})
	var hook struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	testbed.Must(t, json.Unmarshal([]byte(told), &hook))
	wantHarmless(t, "the hook", hook.HookSpecificOutput.AdditionalContext)

	call := func(tool string, arguments object) []string {
		return []string{"call", tool, string(core.Encode(arguments))}
	}
	for _, args := range [][]string{
		{"check"}, {"check", "--since", "HEAD"}, {"check", "--json"}, {"check", "--sarif"}, {"check", hostile + "/absent.ts"},
		{"refs", "area"}, {"refs", "area", "--json"}, {"callers", "area"}, {"symbols", file}, {"source", "twice"}, {"hover", "twice"},
		{"search", "area"}, {"impact", "area"}, {"impact", "--since", "HEAD"}, {"status"},
		{"rename", "area", "size"}, {"move", file, hostile + "/moved.ts"}, {"debug", "--", "node", hostile + "/run.js"}, {"debug", "stack"},
		call("code_inspect", object{"action": "references", "symbol": "area"}),
		call("code_inspect", object{"action": "diagnostics", "path": "."}),
		call("code_inspect", object{"action": "definition", "symbol": "absent", "path": file}),
		call("code_propose", object{"action": "rename", "symbol": "area", "new_name": "size"}),
		call("code_propose", object{"action": "move_file", "path": file, "new_path": hostile + "/moved.ts"}),
		call("code_propose", object{"action": "safe_delete", "symbol": "area"}),
		call("code_intel", object{"operation": "architecture", "query": "area twice"}),
		call("code_intel", object{"operation": "architecture"}),
		call("code_intel", object{"operation": "status"}),
		call("code_intel", object{"operation": "references", "symbol": "area", "relativePath": "lib.ts"}),
	} {
		_, printed := user.output(nil, args...)
		wantHarmless(t, strings.ToValidUTF8(steering.ReplaceAllString(strings.Join(args, " "), "?"), "?"), printed)
	}

	// Programs get the names back exactly.
	var log struct {
		Runs []struct {
			Results []struct {
				Message   struct{ Text string }
				Locations []struct {
					PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
				}
			}
		}
	}
	printed, _ := user.output(nil, "check", "--sarif", file)
	testbed.Must(t, json.Unmarshal([]byte(printed), &log))
	result := log.Runs[0].Results[0]
	if name, _ := url.PathUnescape(result.Locations[0].PhysicalLocation.ArtifactLocation.URI); name != file {
		t.Errorf("SARIF names %q", name)
	}
	testbed.WantText(t, result.Message.Text, `\[click\](link) {{0}}`, "\u202e")
}

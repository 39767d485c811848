package main

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"codeintel/httpapi"
	"codeintel/internal/testbed"
)

const (
	soundTS  = "export const n: number = 1;\n"
	brokenTS = "export const n: number = 'one';\n"
)

// hooked is one agent of a conversation, as its client's hooks see it.
type hooked struct {
	shell
	event testbed.Object
}

// newHooked has begun a turn.
func newHooked(t *testing.T) hooked {
	t.Parallel()
	p := testbed.NewProject(t, `-- tsconfig.json --
{}
-- package.json --
{"devDependencies": {"typescript": "7"}}
-- .gitignore --
.claude/
-- user.ts --
import { n } from './a';
export const m: number = n;
`)
	p.Write("a.ts", soundTS)
	p.Write("b.ts", soundTS)
	p.Commit()
	user := newShell(t, p)
	user.env = user.env.With("CLAUDE_PROJECT_DIR", p.Dir)
	agent := hooked{user, testbed.Object{"session_id": "one", "cwd": p.Dir}}
	agent.wantSilence(hookStart, nil)
	return agent
}

func (h hooked) with(fields testbed.Object) hooked {
	h.event = maps.Clone(h.event)
	maps.Copy(h.event, fields)
	return h
}

func (h hooked) subagent(id, cwd string) hooked {
	agent := h.with(testbed.Object{"agent_id": id, "cwd": cwd})
	agent.wantSilence(hookStart, nil)
	return agent
}

// hook runs again for as long as checks are unfinished, and returns all that was said.
func (h hooked) hook(kind string, fields testbed.Object) (said string) {
	h.T.Helper()
	testbed.Eventually(h.T, "the checks end", func() bool {
		answer, both := h.output(h.with(fields).event, append([]string{"hook"}, strings.Fields(kind)...)...)
		if strings.Contains(both, "nothing was checked") {
			h.T.Fatal(both)
		}
		said += answer
		return strings.Contains(answer, blocked) || !isUnfinished(answer)
	})
	return said
}

func isUnfinished(feedback string) bool {
	return strings.Contains(feedback, "pending") || strings.Contains(feedback, "still being")
}

// contexts is the number that the sidecar holds.
func (s shell) contexts() int {
	var health httpapi.Health
	client := httpapi.NewClient(s.card().Address)
	defer client.Close()
	_ = client.Do(s.T.Context(), http.MethodGet, "/v1/health", nil, &health) // a sidecar that has ended holds none
	return health.Contexts
}

func (h hooked) want(kind string, fields testbed.Object, parts ...string) {
	h.T.Helper()
	testbed.WantText(h.T, h.hook(kind, fields), parts...)
}

func (h hooked) wantNot(kind string, fields testbed.Object, part string) {
	h.T.Helper()
	if answer := h.hook(kind, fields); strings.Contains(answer, part) {
		h.T.Errorf("%s said %q: %s", kind, part, answer)
	}
}

func (h hooked) wantSilence(kind string, fields testbed.Object) {
	h.T.Helper()
	h.wantNot(kind, fields, "{")
}

func wrote(path string) testbed.Object {
	return testbed.Object{"tool_name": "Write", "tool_input": testbed.Object{"file_path": path}}
}

var ranShell = testbed.Object{"tool_name": "Bash", "tool_input": testbed.Object{"command": "make"}}

const blocked = `"decision":"block"`

func TestHookAnswersInTheFormOfItsEvent(t *testing.T) {
	agent := newHooked(t)
	patch := testbed.Object{"command": "*** Begin Patch\n*** Update File: a.ts\n*** End Patch\n"}
	for i, c := range []struct {
		event        testbed.Object
		told, resume string
	}{
		{testbed.Object{"hook_event_name": "PostToolUseFailure"}, `"hookEventName":"PostToolUseFailure"`, blocked},
		{testbed.Object{"hook_event_name": "AfterTool", "tool_input": "text"}, `"hookEventName":"AfterTool"`, blocked},
		{testbed.Object{"turn_id": "1", "tool_name": "apply_patch", "tool_input": patch}, `"PostToolUse"`, blocked},
		{
			testbed.Object{"conversation_id": "one", "cwd": "", "workspace_roots": []string{agent.Dir}},
			`{"additional_context":"codeintel`, `{"followup_message":"codeintel`,
		},
	} {
		client := agent.with(c.event)
		client.Write("a.ts", soundTS)
		client.wantSilence(hookStart, nil)
		client.Write("a.ts", brokenTS+fmt.Sprintf("// %d\n", i))
		client.want(hookPostEdit, nil, c.told, "a.ts:1:")
		client.wantSilence(hookStop, testbed.Object{"status": "aborted"})
		client.want(hookStop, nil, c.resume, "a.ts:1:")
	}
}

func TestQuietHooksSpeakAtTheEndOfTheTurn(t *testing.T) {
	agent := newHooked(t)
	agent.Write("a.ts", brokenTS)
	agent.wantSilence("post-edit --quiet", wrote("a.ts"))
	agent.want(hookStop, nil, blocked, "a.ts:1:")
}

func TestAnAgentsOwnCommandsDoNotExcuseItsShellsEdits(t *testing.T) {
	agent := newHooked(t)
	agent.run(0, "rename m renamed --apply --accept-risks")
	agent.Write("b.ts", brokenTS)
	agent.want(hookPostEdit, ranShell, "b.ts:1:")
	agent.want(hookStop, nil, blocked, "b.ts:1:")
}

func TestEachSubagentIsToldOfItsOwnErrorsAndHeldToThem(t *testing.T) {
	parent := newHooked(t)
	author, other := parent.subagent("first", parent.Dir), parent.subagent("second", parent.Dir)
	parent.Write("a.ts", brokenTS)
	parent.Write("b.ts", soundTS+"\n")
	other.wantNot(hookPostEdit, wrote("b.ts"), "a.ts")
	author.want(hookPostEdit, wrote("a.ts"), "a.ts:1:")
	parent.wantSilence(hookPostEdit, ranShell)
	other.wantSilence(hookStop, nil)
	parent.wantSilence(hookStop, testbed.Object{"hook_event_name": "SubagentStop", "agent_id": "own", "agent_type": ""})
	author.want(hookStop, nil, blocked, "a.ts:1:")
}

func TestAnAgentAnswersForWhatItsSubagentsLeave(t *testing.T) {
	parent := newHooked(t)
	child := parent.subagent("first", parent.Dir)
	parent.Write("a.ts", "export const n = 'one';\n")
	child.want(hookPostEdit, wrote("a.ts"), "user.ts:2:")
	parent.Write("new.ts", brokenTS)
	child.want(hookPostEdit, ranShell, "new.ts:1:")
	parent.wantSilence(hookStop, testbed.Object{"background_tasks": []backgroundTask{{"subagent", "running"}}})
	child.want(hookStop, nil, blocked, "user.ts:2:", "new.ts:1:")
	child.wantNot(hookStop, nil, blocked)

	parent.wantSilence(hookStart, testbed.Object{"prompt": "<task-notification>\n</task-notification>"})
	parent.want(hookStop, nil, blocked, "user.ts:2:", "new.ts:1:")
	parent.wantSilence(hookStart, testbed.Object{"prompt": "Something else"})
	parent.wantSilence(hookStop, nil)
}

func TestSubagentsInWorktreesAreHeldToTheirShellsEdits(t *testing.T) {
	parent := newHooked(t)
	inside, outside := parent.Path(".claude/worktrees/one"), filepath.Join(testbed.Dir(t), "two")
	bystander := parent.subagent("bystander", parent.Dir)
	for _, worktree := range []string{inside, outside} {
		parent.Git("worktree", "add", "-q", worktree)
		child := parent.subagent(filepath.Base(worktree), worktree)
		testbed.Must(t, os.WriteFile(filepath.Join(worktree, "a.ts"), []byte(brokenTS), 0o600))
		bystander.wantSilence(hookPostEdit, ranShell)
		child.want(hookPostEdit, ranShell, "a.ts:1:")
		child.want(hookStop, nil, blocked, "a.ts:1:")
	}
}

func TestAnAgentIsHeldToEveryRootThatItHasWorkedOn(t *testing.T) {
	agent := newHooked(t)
	worktree := filepath.Join(testbed.Dir(t), "tree")
	agent.Git("worktree", "add", "-q", worktree)
	agent.Write("a.ts", brokenTS)
	agent.want(hookPostEdit, wrote("a.ts"), "a.ts:1:")
	moved := agent.with(testbed.Object{"cwd": worktree})
	moved.wantSilence(hookPostEdit, ranShell)
	agent.Write("b.ts", brokenTS) // the user's edit
	said := moved.hook(hookStop, nil)
	testbed.WantText(t, said, blocked, "in "+agent.Dir, "a.ts:1:")
	if strings.Contains(said, "b.ts:1:") {
		t.Errorf("blamed for an edit where it no longer was: %s", said)
	}

	// Cursor's events name every folder of the workspace, and no current one.
	folders := []string{agent.Dir, worktree}
	cursor := agent.with(testbed.Object{"conversation_id": "two", "cwd": "", "workspace_roots": folders})
	cursor.wantSilence(hookStart, nil)
	testbed.Must(t, os.WriteFile(filepath.Join(worktree, "b.ts"), []byte(brokenTS), 0o600))
	cursor.want(hookPostEdit, wrote(filepath.Join(worktree, "b.ts")), "b.ts:1:")
	cursor.want(hookStop, nil, "followup_message", "in "+worktree, "b.ts:1:")
}

func TestATurnThatOutlivesItsSidecarDoesNotPassForClean(t *testing.T) {
	agent := newHooked(t)
	agent.Write("a.ts", brokenTS)
	agent.run(0, "stop")
	agent.hook(hookPostEdit, ranShell)
	agent.want(hookStop, nil, "was restarted in this turn")
	agent.wantSilence(hookStart, nil)
	agent.wantSilence(hookStop, nil)
}

func TestASubagentIsHeldToItsEditOverMCP(t *testing.T) {
	parent := newHooked(t)
	child := parent.subagent("first", parent.Dir)
	parent.Write("a.ts", brokenTS)
	child.wantSilence(hookPostEdit, testbed.Object{"tool_name": "mcp__codeintel__code_apply"})
	parent.wantSilence(hookPostEdit, ranShell)
	parent.Write("b.ts", soundTS+"\n")
	child.hook(hookPostEdit, wrote("b.ts"))
	child.want(hookStop, nil, blocked, "a.ts:1:")
}

func TestTheEndOfAConversationClosesItsContextsAlone(t *testing.T) {
	parent := newHooked(t)
	worktree := filepath.Join(testbed.Dir(t), "tree")
	parent.Git("worktree", "add", "-q", worktree)
	parent.subagent("first", worktree)
	parent.with(testbed.Object{"session_id": "one more"}).wantSilence(hookStart, nil)
	parent.Git("worktree", "remove", worktree)
	parent.wantSilence(hookEnd, testbed.Object{"cwd": worktree})
	if left := parent.contexts(); left != 1 {
		t.Errorf("%d contexts are left", left)
	}
	parent.run(0, "stop")
	parent.wantSilence(hookEnd, nil)
	if parent.card().URL != "" {
		t.Error("the end of a conversation started a sidecar")
	}
}

func TestASignalEndsAHookThatWaitsForItsEvent(t *testing.T) {
	t.Parallel()
	for signal, status := range map[syscall.Signal]exitCode{syscall.SIGINT: exitInterrupted, syscall.SIGTERM: 1} {
		command := exec.Command("codeintel", "hook", hookPostEdit)
		input, err := command.StdinPipe()
		testbed.Must(t, err)
		testbed.Must(t, command.Start())
		// More than a pipe holds, so the hook is reading by the time that this returns.
		_, err = io.WriteString(input, strings.Repeat(" ", 2<<20))
		testbed.Must(t, err)
		testbed.Must(t, command.Process.Signal(signal))
		_ = command.Wait() // its status is judged
		if command.ProcessState.ExitCode() != int(status) {
			t.Errorf("after %v: %v", signal, command.ProcessState)
		}
	}
}

func TestALongHookTextKeepsItsHeadlineAndItsGaps(t *testing.T) {
	message := hookMessage("new: 900 errors\n" + strings.Repeat("a.ts:1:1 error: wrong\n", 900) + "incomplete: why")
	testbed.WantText(t, message, "new: 900 errors", hookCutLine, "incomplete: why")
	if len(message) > maxHookBytes {
		t.Errorf("%d bytes", len(message))
	}
}

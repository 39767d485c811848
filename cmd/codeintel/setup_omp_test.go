package main

import (
	"os/exec"
	"testing"

	"codeintel/internal/testbed"
)

// ompHost stands in for OMP: it sends an extension the events of a turn, and prints the answers.
const ompHost = `
import { readFileSync, writeFileSync } from "node:fs";
const source = readFileSync(".omp/extensions/codeintel.js").toString("base64");
const extension = await import("data:text/javascript;base64," + source);
const on = {};
extension.default({ on: (name, handler) => { on[name] = handler; } });
const sessionManager = { getSessionId: () => "one" };
const main = { cwd: process.cwd(), agent: { kind: "main", id: "Main" }, sessionManager };
const sub = { ...main, agent: { kind: "sub", id: "0-Task" }, sessionManager: { getSessionId: () => "two" } };

await on.before_agent_start({ prompt: "Edit." }, main);
await on.before_agent_start({ prompt: "Edit." }, sub);
writeFileSync("a.ts", process.argv[1]);
const saved = { toolName: "write", input: { path: "a.ts" }, content: [{ type: "text", text: "Saved." }] };
const until = async (ask) => {
  let answer;
  do answer = JSON.stringify(await ask()) ?? "";
  while (/pending|still being/.test(answer) && !answer.includes("a.ts:1:"));
  console.log(answer);
};
await until(() => on.tool_result(saved, sub));
await until(() => on.session_stop({}, main));
await on.session_shutdown({}, main);
`

func TestTheExtensionForOMPRunsTheHooks(t *testing.T) {
	user := newHooked(t)
	user.run(0, "setup omp")
	host := exec.Command("node", "--input-type=module", "--eval", ompHost, brokenTS)
	host.Dir, host.Env = user.Dir, user.env
	output, err := host.CombinedOutput()
	appended := `"Saved."},{"type":"text","text":"` + hookLabel + "new: 1 error"
	testbed.WantText(t, string(output), appended, blocked, "a.ts:1:")
	testbed.Must(t, err)
	if left := user.contexts(); left != 0 {
		t.Errorf("%d contexts are left", left)
	}
}

package dap_test

import (
	"os"
	"strings"
	"testing"

	"codeintel/dap"
)

func eachNode(t *testing.T, archive string, test func(p *project, spec dap.Spec)) {
	for _, name := range []string{"installed", "new"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, archive)
			spec := p.spec("node", "")
			if name == "new" {
				spec.Runtime = fixtureTool(t, "node/bin/node")
			}
			test(p, spec)
		})
	}
}

// Huge, cyclic and blocking values, and a program that prints without end.
func TestNodeValues(t *testing.T) {
	eachNode(t, `
-- main.js --
const ran = () => { require("fs").writeFileSync("ran", ""); for (;;); };
class Account { #pin = 7; name = "a"; get balance() { return ran(); } toString() { return ran(); } }
function work() {
  const account = new Account(), lazy = { get rows() { return ran(); } }, proxy = new Proxy({}, { get: ran, ownKeys: ran });
  const million = Array.from({ length: 1e6 }, (_, i) => i), text = "x".repeat(1e7), map = new Map([["é", [1]]]), cycle = {};
  cycle.self = cycle;
  return [account, lazy, proxy, million, text, map]; // @stop
}
work();
for (let i = 0; i < 20000; i++) console.log("line", i);
`, func(p *project, spec dap.Spec) {
		spec.Program, spec.Breakpoints = p.path("main.js"), p.at("stop")
		r := p.launch(spec).wantStop("breakpoint", "stop")
		r.wantLocal("lazy", "{rows: (getter)}").wantLocal("cycle", "{self: {...}}").wantLocal("map", `Map(1) {"é" => [1]}`)
		if !strings.HasPrefix(r.local("million").Value, "Array(1000000) [0, 1,") ||
			!strings.HasSuffix(r.local("text").Value, "... (length 10000000)") {
			r.fatalf("want the cuts marked")
		}
		r.wantLastPage("million")
		r.parts(r.local("lazy").Reference, 0)
		r.parts(r.local("proxy").Reference, 0)
		if parts, _ := r.parts(r.local("account").Reference, 0); len(parts) != 2 || parts[1].Name != "#pin" {
			p.t.Errorf("the parts are %+v", parts)
		}
		if _, err := os.Stat(p.path("ran")); err == nil {
			p.t.Error("the program's own code ran")
		}
		r.do(dap.Continue).wantExit(0).wantOutput("line 19999\n")
		if !r.now.OutputTruncated {
			r.fatalf("want the output marked as cut")
		}
	})
}

func TestNodeTestStopsWhereATestFailed(t *testing.T) {
	eachNode(t, `
-- shop.mjs --
export async function price(items) {
  await null;
  const count = items.length;
  return items[0].cost * count; // @cost
}
-- shop.test.mjs --
import assert from "node:assert";
import test from "node:test";
import { price } from "./shop.mjs";

test("expected", async () => {
  assert.throws(() => JSON.parse("{"));
  await assert.rejects(price([]));
  await price([]).catch(() => {});
});
test("error", async () => {
  await price([undefined, 2]);
});
test("assertion", async () => {
  const got = await price([{ cost: 2 }]);
  assert.strictEqual(got, 3); // @assert
});
`, func(p *project, spec dap.Spec) {
		spec.RuntimeArgs = []string{"--test"}
		r := p.launch(spec).wantStop("exception", "cost").wantLocal("count", "2")
		if r.now.Exception.Type != "TypeError" ||
			!strings.HasPrefix(r.now.Exception.Message, "Cannot read properties of undefined") {
			r.fatalf("want the TypeError")
		}
		r.do(dap.Continue).wantStop("exception", "assert").wantLocal("got", "2").wantValue("got + 1", "3")
		r.do(dap.Continue).wantExit(1).wantOutput("fail 2")
		if output, _ := r.Output(); strings.Contains(output, "Debugger") {
			r.fatalf("want none of the inspector's remarks")
		}
	})
}

func TestVitestStopsWhereATestFailed(t *testing.T) {
	for _, pool := range []string{"forks", "threads"} {
		t.Run(pool, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, `
-- shop.ts --
interface Item {
  cost: number;
}
export function price(items: Item[]): number {
  const label: string = "é" + items.length;
  return items[0].cost; // @cost
}
-- shop.test.ts --
import { price } from "./shop";

test("expected", () => expect(() => JSON.parse("{")).toThrow());
test("skipped", (context) => context.skip());
test("assertion", () => {
  const got: number = price([{ cost: 2 }]);
  expect(got).toBe(3); // @assert
});
`)
			spec := p.spec("node", "", "cost")
			spec.Runtime, spec.Program = fixtureTool(t, "node/bin/node"), fixtureTool(t, "js/node_modules/vitest/vitest.mjs")
			spec.Args = []string{"run", "--globals", "--pool", pool}
			r := p.launch(spec).wantStop("breakpoint", "cost").wantLocal("label", `"é1"`)
			r.do(dap.Continue).wantStop("exception", "assert").wantLocal("got", "2")
			if !strings.Contains(r.now.Exception.Message, "expected 2 to be 3") {
				r.fatalf("want the assertion's message")
			}
			r.do(dap.Continue).wantExit(1).wantOutput("1 failed")
		})
	}
}

func TestMochaAndJestStopWhereATestFailed(t *testing.T) {
	for _, runner := range []string{"mocha", "jest"} {
		t.Run(runner, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, `
-- package.json --
{}
-- shop.test.js --
const assert = require("node:assert");
it("expected", () => assert.throws(() => JSON.parse("{")));
it("assertion", async () => {
  const got = await 2; // @got
  assert.strictEqual(got, 3); // @assert
});
`)
			spec := p.spec("node", "", "got")
			spec.Runtime, spec.Program = fixtureTool(t, "node/bin/node"), fixtureTool(t, "js/node_modules/.bin/"+runner)
			spec.Args, spec.Variables = []string{"shop.test.js"}, map[string]string{"TMPDIR": t.TempDir()}
			r := p.launch(
				spec,
			).wantStop(
				"breakpoint",
				"got",
			).do(
				dap.Continue,
			).wantStop(
				"exception",
				"assert",
			).wantLocal(
				"got",
				"2",
			)
			r.do(dap.Continue).wantExit(1)
		})
	}
}

// Children, workers, links and lines with no code.
func TestNodeChildren(t *testing.T) {
	eachNode(t, `
-- real/child.js --
const name = process.argv[2] ?? "worker";
// @blank
console.log("child", name); // @child
-- main.js --
require("node:child_process").execFileSync(process.execPath, ["link/child.js", "process"], { stdio: "inherit" });
new (require("node:worker_threads").Worker)("./link/child.js");
`, func(p *project, spec dap.Spec) {
		check(p.t, os.Symlink("real", p.path("link")))
		spec.Program, spec.Breakpoints = p.path("main.js"), p.at("blank")
		r := p.launch(spec).wantStop("breakpoint", "child").wantLocal("name", `"process"`)
		if b := r.now.Breakpoints[p.marks["blank"].path][0]; b.Status != "moved" || b.Line != p.marks["child"].line {
			r.fatalf("want the breakpoint moved")
		}
		r.do(dap.Continue).wantStop("breakpoint", "child").wantLocal("name", `"worker"`)
		r.do(dap.Continue).wantExit(0).wantOutput("child process\nchild worker\n")
	})
}

// A step is not thrown off by what the adapter itself pauses for.
func TestNodeStepsOverItsOwnPauses(t *testing.T) {
	eachNode(t, `
-- mapped.js --
exports.value = 1;
//# sourceMappingURL=absent.map
-- main.js --
function quiet() { try { JSON.parse("{"); } catch {} }
async function late() { await null; quiet(); }
function listener(event) {
  return event; // @listener
}
async function main() {
  const emitter = new (require("node:events"))().on("e", listener);
  const { value } = require("./mapped.js"); // @require
  quiet(); // @throw
  await late(); // @await
  console.log(value); // @log
  emitter.emit("e", 5); // @emit
  debugger; // @debugger
  return value; // @condition
}
main();
`, func(p *project, spec dap.Spec) {
		spec.Program, spec.Breakpoints = p.path("main.js"), p.at("require")
		main := p.path("main.js")
		spec.Breakpoints[main] = append(
			spec.Breakpoints[main],
			dap.Breakpoint{Line: p.marks["condition"].line, Condition: "valeu > 1"},
		)
		r := p.launch(spec).wantStop("breakpoint", "require")
		r.do(dap.Next).wantStop("step", "throw").do(dap.Next).wantStop("step", "await").do(dap.Next).wantStop("step", "log")
		r.do(dap.StepIn).wantStop("step", "emit").do(dap.StepIn).wantStop("step", "listener").wantLocal("event", "5")
		r.do(dap.Continue).wantStop("breakpoint", "debugger").do(dap.Continue).wantStop("breakpoint", "condition")
		if !strings.Contains(r.now.Stop.Description, "valeu is not defined") {
			r.fatalf("want the condition's error")
		}
		r.do(dap.Continue).wantExit(0).wantOutput("source map of " + p.path("mapped.js") + " is unusable")
	})
}

// A process that waits for events can be paused, and one that is killed says so.
func TestNodeIdleAndKilled(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- main.js --\nsetTimeout(() => {}, 1e9); // @start\n")
	r := p.launch(p.spec("node", "main.js", "start"))
	check(t, r.Resume(t.Context(), dap.Continue, 1, 0))
	check(t, r.Pause(t.Context(), 0))
	r.settle()
	if r.now.State != dap.Stopped || r.now.Stop.Reason != "pause" {
		r.fatalf("want it paused")
	}

	p = newProject(t, "-- main.js --\nprocess.kill(process.pid, 'SIGKILL');\n")
	p.launch(p.spec("node", "main.js")).wantExit(137).wantOutput("signal killed")
}

// Records which line of the project calls which of its functions. The benchmark has put a call of
// recordCall at the start of each, on the same line.
const { appendFileSync } = require("node:fs");
const { fileURLToPath } = require("node:url");

const root = `${process.cwd()}/`;
const output = process.env.RECORDED_CALLS;
const calls = new Set();

globalThis.recordCall = function recordCall(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  Error.prepareStackTrace = (_, frames) => frames;
  Error.stackTraceLimit = 2;
  Error.captureStackTrace(holder, recordCall);
  const caller = holder.stack[1];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });

  const name = caller?.getFileName() ?? "";
  const path = name.startsWith("file:") ? fileURLToPath(name) : name;
  if (path.startsWith(root) && !caller.isAsync()) {
    calls.add(`${path.slice(root.length)}\t${caller.getLineNumber()}\t${callee}\n`);
  }
};

process.on("exit", () => appendFileSync(output, [...calls].join("")));

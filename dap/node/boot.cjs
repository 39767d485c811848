// biome-ignore-all lint/suspicious/noDebugger: these pauses are what the file is for
// biome-ignore-all lint/suspicious/noRedundantUseStrict: this is a script, not a module
// Preloaded into every Node process and worker of a debugged program. It hands the
// process to the adapter, and pauses wherever the adapter must act before the program
// goes on. The adapter knows these pauses by the names of the functions below.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

// Asking node:worker_threads or node:inspector would load some thirty modules, which
// the debugger then has to read, in every process.
const isMainThread = !process.chdir.disabled;

function loadInspector() {
  try {
    const binding = process.binding("inspector");
    if (binding.open && binding.url && binding.waitForDebugger) {
      return binding;
    }
  } catch {
    // The public module will do.
  }
  return require("node:inspector");
}

// The adapter sets this when it wants to stop at the first line that runs.
const hold = { everyModule: false };

function started() {
  debugger;
}

// The inspector can hold a script that has a source map, but not a function, which
// is what CommonJS modules are compiled as.
function compiling(filename, mapURL) {
  debugger;
  return [filename, mapURL];
}

function running() {
  debugger;
}

// The last thing that Node does before it runs a compiled module is to read its exports.
function beforeRunning(loaded) {
  const settle = (value) =>
    Object.defineProperty(loaded, "exports", { value, writable: true, enumerable: true, configurable: true });
  const { exports } = loaded;
  Object.defineProperty(loaded, "exports", {
    configurable: true,
    set: settle,
    get() {
      settle(exports);
      running();
      return exports;
    },
  });
}

function uncaught(error) {
  if (process.listenerCount("uncaughtException") === 0 && !process.hasUncaughtExceptionCaptureCallback()) {
    debugger;
  }
  return error;
}

function beforeCompiling(content, filename) {
  if (typeof content !== "string" || typeof filename !== "string" || filename.includes("/node_modules/")) {
    return;
  }
  const marker = "//# sourceMappingURL=";
  const at = content.lastIndexOf(marker);
  if (at >= 0) {
    compiling(
      filename,
      content
        .slice(at + marker.length)
        .split("\n")[0]
        .trim(),
    );
  }
}

// A process that outlives its session runs on by itself.
function announce() {
  let pipe;
  try {
    pipe = fs.openSync(path.join(__dirname, "targets"), fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
  } catch {
    return false;
  }
  let inspector, url;
  try {
    inspector = loadInspector();
    if (!inspector.url()) {
      inspector.open(0, "127.0.0.1");
    }
    url = inspector.url();
    // On Node 22 a loop that is optimised while it runs may never hear a request to pause.
    if (process.versions.node.startsWith("22.")) {
      require("node:v8").setFlagsFromString("--no-use-osr");
    }
  } catch {
    // The process that node --test starts its tests from has no inspector.
  }
  if (url) {
    const name = `${path.basename(process.argv[1] ?? "node")} (pid ${process.pid})`;
    fs.writeSync(pipe, `${JSON.stringify({ url, name })}\n`);
    inspector.waitForDebugger();
  }
  fs.closeSync(pipe);
  return Boolean(url);
}

if (!isMainThread || announce()) {
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (content, filename, ...rest) {
    beforeCompiling(content, filename);
    if (hold.everyModule && !String(filename).includes("/node_modules/")) {
      beforeRunning(this);
    }
    return compile.call(this, content, filename, ...rest);
  };
  const compileFunction = vm.compileFunction;
  vm.compileFunction = (content, parameters, options) => {
    beforeCompiling(content, options?.filename);
    return compileFunction(content, parameters, options);
  };
  process.on("uncaughtExceptionMonitor", uncaught);
  started();
}

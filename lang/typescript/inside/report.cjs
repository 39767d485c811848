// Reads the settings of a run, and appends to its report.

// Bound now, since tests replace these.
const { appendFileSync, readFileSync } = require("node:fs");
const { relative, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { stripVTControlCharacters } = require("node:util");
const { stringify } = JSON;

const LONGEST_MESSAGE = 4000;
const FRAME = /^\s*at (?:async )?(?:(.*?) \()?(.+?):(\d+):\d+\)?(?: \{)?$/;

const settings = JSON.parse(readFileSync(process.env.CODEINTEL_TESTS, "utf8"));
const seen = new Map();

function emit(event, fields) {
  appendFileSync(settings.events, `${stringify({ event, ...fields })}\n`);
}

function pathOf(name) {
  return name.startsWith("file:") ? fileURLToPath(name) : resolve(settings.dir, name);
}

// Parts the text of an error into its message and its frames.
function thrown(text) {
  const message = [];
  const frames = [];
  for (const line of stripVTControlCharacters(String(text)).split("\n")) {
    const frame = FRAME.exec(line);
    if (frame && !frame[2].startsWith("node:")) {
      frames.push({ path: pathOf(frame[2]), line: Number(frame[3]), function: frame[1] ?? "" });
    } else if (!/^\s+at /.test(line) && frames.length === 0) {
      message.push(line);
    }
  }
  const whole = message.join("\n").trim();
  return { message: whole.length > LONGEST_MESSAGE ? `${whole.slice(0, LONGEST_MESSAGE)}...` : whole, frames };
}

function textOf(error) {
  const stack = typeof error?.stack === "string" ? error.stack : "";
  const message = String(error?.message ?? error);
  return stack.includes(message) ? stack : `${error?.name ?? "Error"}: ${message}\n${stack}`;
}

// Reports a test by its titles. With none, or with blocks, it is about the file or a hook.
function result(file, titles, outcome, text, blocks = titles.length === 0) {
  const unit = file ? relative(settings.dir, file) : "";
  const name = [unit || "(outside the tests)", ...titles].join(" > ");
  const count = (seen.get(name) ?? 0) + 1;
  seen.set(name, count);
  const id = count > 1 ? `${name} (${count})` : name;
  emit("result", { id, outcome, file: file ?? "", unit, blocks, ...(outcome === "failed" && thrown(text)) });
}

module.exports = { settings, emit, pathOf, textOf, result };

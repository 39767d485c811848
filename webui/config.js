// The settings page. It edits the host's `config` in place and lets the host save it once it is valid.

import { createStore } from "/js/AlpineStore.js";
import { send, sentence } from "./client.js";
import { offerReview } from "./review.js";

const DEFAULTS = { automatic_diagnostics: true, post_edit_wait_ms: 750, completion_wait_ms: 5000, idle_seconds: 300 };

// Each kind turns a stored value into the text of a field and back; `read` throws what is wrong.
const KINDS = {
  text: { show: (value) => value ?? "", read: (text) => text.trim() || undefined },
  flag: { show: (value) => Boolean(value), read: (checked) => checked || undefined },
  lines: {
    show: (value) => (value ?? []).join("\n"),
    read: (text) => (text.trim() ? text.replace(/\n+$/, "").split("\n") : undefined),
  },
  words: {
    show: (value) => (value ?? []).join(" "),
    read: (text) => (text.trim() ? text.trim().split(/[\s,]+/) : undefined),
  },
  pairs: {
    show: (value) =>
      Object.entries(value ?? {})
        .map((pair) => pair.join("="))
        .join("\n"),
    read(text) {
      const pairs = text
        .split("\n")
        .filter((line) => line.trim())
        .map((line) => /^\s*([A-Za-z_]\w*)=(.*)$/.exec(line));
      if (pairs.includes(null)) throw new Error("Write one NAME=value on each line.");
      return pairs.length ? Object.fromEntries(pairs.map((pair) => pair.slice(1))) : undefined;
    },
  },
  json: {
    show: (value) => (value && Object.keys(value).length ? JSON.stringify(value, null, 2) : ""),
    read(text) {
      if (!text.trim()) return undefined;
      if (!text.trim().startsWith("{")) throw new Error("Write a JSON object, in braces.");
      return JSON.parse(text);
    },
  },
};

const field = (key, kind, label, hint = "") => ({ key, kind, label, hint });
const COMMAND = field("command", "lines", "Command, one word a line", "/absolute/path/to/program\n--stdio");

const COLLECTIONS = [
  {
    key: "debug_targets",
    title: "Debug targets",
    noun: "debug target",
    text: "The programs that agents may run under the debugger.",
    fresh: { type: "python" },
    fields: [
      field("type", "text", "Type", "python, node or an adapter"),
      field("program", "text", "Program", "main.py"),
      field("module", "text", "Or Python module", "pytest"),
      field("cwd", "text", "Folder to run in", "the project's root"),
      field("args", "lines", "Arguments, one a line"),
      field("env", "pairs", "Environment", "VARIABLE=value"),
      field("env_secrets", "pairs", "Secrets", "VARIABLE=SECRET_NAME"),
      field("stop_on_entry", "flag", "Stop on the first line"),
      field("extra_args", "flag", "Agents may add arguments"),
    ],
  },
  {
    key: "servers",
    title: "Language servers",
    noun: "language server",
    text: "Add a server, or override a built-in one by its name, such as python or typescript.",
    fresh: {},
    fields: [
      field("extensions", "words", "File extensions", ".lua"),
      field("language_id", "text", "Language ID", "lua"),
      COMMAND,
      field("settings", "json", "Settings (JSON)"),
      field("initialization", "json", "Initialization options (JSON)"),
      field("disabled", "flag", "Disabled"),
    ],
  },
  {
    key: "adapters",
    title: "Debug adapters",
    noun: "debug adapter",
    text: "Add an adapter that speaks over standard input and output. Its name becomes a target type.",
    fresh: {},
    fields: [COMMAND, field("launch_arguments", "json", "Launch arguments (JSON)")],
  },
];

const NUMBERS = [
  {
    key: "post_edit_wait_ms",
    min: 0,
    max: 2000,
    title: "Wait after an edit (ms)",
    text: "Slower checks arrive with the next step.",
  },
  {
    key: "completion_wait_ms",
    min: 0,
    max: 5000,
    title: "Wait before the final answer (ms)",
    text: "New errors send the agent back once.",
  },
  { key: "idle_seconds", min: 30, max: 3600, title: "Stop idle servers after (s)", text: "0 keeps them running." },
];

const PATHS = [
  { key: "python", title: "Python", hint: "Detect", text: "Empty: the project's own environment, else /opt/venv." },
  { key: "node", title: "Node.js", hint: "Detect", text: "Empty: the node on PATH." },
];

let nextRow = 0;

function rowOf(collection, name, stored) {
  const texts = Object.fromEntries(collection.fields.map(({ key, kind }) => [key, KINDS[kind].show(stored?.[key])]));
  return { id: nextRow++, name, stored, texts, problems: {} };
}

// Keys that have no field here are kept as they are.
function entryOf(collection, row) {
  const entry = { ...row.stored };
  for (const { key, kind } of collection.fields) {
    try {
      entry[key] = KINDS[kind].read(row.texts[key]);
    } catch (error) {
      row.problems[key] = error.message;
    }
  }
  return entry;
}

function form(context) {
  return {
    collections: COLLECTIONS,
    numbers: NUMBERS,
    paths: PATHS,
    rows: {},

    init() {
      this.load();
      let loaded = context.settings;
      this.$watch("context.settings", (settings) => {
        if (settings !== loaded) this.load();
        loaded = settings;
      });
      context.saveUnchecked ??= context.save;
      context.save = () => this.save();
    },
    load() {
      const untouched = !context.hasUnsavedChanges;
      for (const [key, value] of Object.entries(DEFAULTS)) context.settings[key] ??= value;
      if (untouched) context.settingsSnapshotJson = JSON.stringify(context.settings);
      for (const collection of COLLECTIONS) {
        const entries = Object.entries(context.settings[collection.key] ?? {});
        this.rows[collection.key] = entries.map(([name, stored]) => rowOf(collection, name, stored));
      }
    },

    add(collection) {
      this.rows[collection.key].push(rowOf(collection, "", collection.fresh));
    },
    remove(collection, row) {
      this.rows[collection.key] = this.rows[collection.key].filter((other) => other.id !== row.id);
      this.store(collection);
    },
    store(collection) {
      const entries = new Map();
      for (const row of this.rows[collection.key]) {
        const name = row.name.trim();
        row.problems = {};
        if (!name || entries.has(name)) row.problems.name = name ? "This name is taken." : "Give it a name.";
        entries.set(name, entryOf(collection, row));
      }
      context.settings[collection.key] = Object.fromEntries(entries);
    },

    numberProblem({ key, min, max }) {
      const value = context.settings[key];
      const fits = value === 0 || (Number.isInteger(value) && value >= min && value <= max);
      return fits ? "" : `Use ${min ? "0, or " : ""}a whole number from ${min} to ${max}.`;
    },
    pathProblem({ key }) {
      const value = context.settings[key];
      return !value || value.startsWith("/") ? "" : "Use an absolute path.";
    },

    async problem() {
      for (const collection of COLLECTIONS) this.store(collection);
      await this.$nextTick();
      const invalid = this.$root.querySelector('[aria-invalid="true"]');
      invalid?.focus();
      if (invalid) return "Fix the marked fields first.";
      // A sidecar that cannot start must not keep the user from saving.
      const reply = await send({ operation: "validate", settings: context.settings });
      return reply.code === "invalid_config" || reply.code === "invalid_argument" ? sentence(reply.error) : "";
    },
    async save() {
      context.error = await this.problem();
      if (!context.error) {
        const changed = context.hasUnsavedChanges;
        await context.saveUnchecked();
        return context.error ? undefined : offerReview(changed);
      }
      if (!this.$root.querySelector('[aria-invalid="true"]')) this.$root.closest(".modal-scroll")?.scrollTo(0, 0);
    },
    get hasCanvas() {
      return Boolean(this.$store.rightCanvas);
    },
  };
}

createStore("codeIntelligenceSettings", { form });

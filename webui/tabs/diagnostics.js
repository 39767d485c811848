// The Diagnostics tab: the reports that the sidecar holds, and questions about one place.

import { count } from "../client.js";

const SEVERITIES = {
  error: { icon: "error", tone: "bad" },
  warning: { icon: "warning", tone: "warn" },
};
const FRESHNESS = {
  current: { tone: "plain", help: "Checked against the file as it is now." },
  unversioned: { tone: "warn", help: "The server did not say which text it checked." },
  pending: { tone: "info", help: "Still being checked." },
  stale: { tone: "warn", help: "The file changed after this check." },
  unavailable: { tone: "bad", help: "Not checked." },
};
const SERVER_TONES = { running: "good", starting: "info", failed: "bad" };

const QUESTIONS = [
  { action: "definition", title: "Definition" },
  { action: "references", title: "References" },
  { action: "hover", title: "Hover" },
  { action: "symbols", title: "Symbols" },
];

const tally = (report, severity) =>
  report[`${severity}s`] ?? (report.diagnostics ?? []).filter((item) => item.severity === severity).length;

const flatten = (items, depth = 0) =>
  items.flatMap((item) => [{ ...item, depth }, ...flatten(item.children ?? [], depth + 1)]);

export const initial = () => ({ place: { path: "", line: 1, column: 1 }, newName: "", answer: null });

export const model = {
  questions: QUESTIONS,
  severity: (name) => SEVERITIES[name] ?? { icon: "info", tone: "info" },
  freshness: (status) => FRESHNESS[status] ?? FRESHNESS.unavailable,
  serverTone: (server) => SERVER_TONES[server.state] ?? "plain",

  get reports() {
    const reports = this.workspace?.diagnostics ?? [];
    const waiting = (this.workspace?.pending ?? [])
      .filter((path) => !reports.some((report) => this.relative(report.path) === this.relative(path)))
      .map((path) => ({ path, status: "pending" }));
    const worstFirst = (a, b) => tally(b, "error") - tally(a, "error") || tally(b, "warning") - tally(a, "warning");
    return [...reports, ...waiting].sort(worstFirst);
  },
  get totals() {
    const sum = (severity) => this.reports.reduce((total, report) => total + tally(report, severity), 0);
    const unconfirmed = this.reports.filter((report) => report.status !== "current").length;
    return { errors: sum("error"), warnings: sum("warning"), unconfirmed };
  },
  get monitoring() {
    const monitor = this.workspace?.monitor;
    if (this.scope?.config.automatic_diagnostics === false) return "Automatic checks are off in Settings";
    if (!monitor?.active) return "Starts with the agent's next step";
    return `On, ${count(monitor.tracked_files, "file")} tracked`;
  },
  isClean: (report) => report.status === "current" && !report.diagnostics?.length,

  aimAt({ path, line, column }) {
    this.place = { path: this.relative(path), line: line ?? 1, column: column ?? 1 };
  },
  position() {
    return { path: this.place.path.trim(), line: this.place.line || 1, column: this.place.column || 1 };
  },

  check() {
    return this.act("diagnostics", async () => {
      this.answer = null;
      const { path } = this.position();
      const { text } = await this.toolReply("code_inspect", { action: "diagnostics", path: path || "." });
      if (!/\.\w+$/.test(path)) this.answer = { title: `Check of ${path || "the project"}`, items: [], text };
    });
  },
  askAbout({ action, title }) {
    return this.act(action, async () => {
      this.answer = null;
      const where = action === "symbols" ? { path: this.position().path } : this.position();
      const { result, text } = await this.toolReply("code_inspect", { action, ...where });
      const items = flatten(result.items ?? []);
      const notes = (result.gaps ?? []).map((gap) => gap.reason);
      if (result.truncated) notes.push(`Only the first ${items.length} are shown.`);
      this.answer = items.length ? { title: `${title} (${items.length})`, items, notes } : { title, items, text };
    });
  },
  listActions() {
    return this.act("actions", async () => {
      const where = this.position();
      const { actions } = await this.tool("code_propose", { action: "actions", ...where });
      const text = actions?.length ? "" : "The server offers no action at this place.";
      this.answer = { title: "Code actions", items: [], actions, path: where.path, text };
    });
  },
  previewAction({ action_id }) {
    return this.propose({ action: "resolve_action", path: this.answer.path, action_id });
  },
  previewRename() {
    return this.propose({ action: "rename", ...this.position(), new_name: this.newName.trim() });
  },
};

// The panel's state. What it shows always belongs to one chat and one fingerprint.

import { createStore } from "/js/AlpineStore.js";
import { count, send, sentence } from "./client.js";
import * as source from "./source.js";
import * as debug from "./tabs/debugger.js";
import * as diagnostics from "./tabs/diagnostics.js";
import * as edits from "./tabs/edits.js";
import * as setup from "./tabs/setup.js";

const POLL_MS = 2000;
const JOB_POLL_MS = 500;
const PARTS = [diagnostics, edits, debug, setup, source];

const TABS = [
  { id: "diagnostics", title: "Diagnostics", icon: "troubleshoot" },
  { id: "edits", title: "Edits", icon: "difference" },
  { id: "debugger", title: "Debugger", icon: "bug_report" },
  { id: "setup", title: "Setup", icon: "tune" },
];

const REPAIRABLE = ["sidecar_failed", "not_installed"];
const FAILURE_TITLES = {
  no_chat: "No chat selected",
  disabled: "Switched off",
  invalid_config: "The settings need a fix",
  unsupported_location: "The files are on another machine",
};

let timer = 0;
let newestRequest = 0;
// The last action of each tab, which the next one waits for.
const queues = {};

const failureOf = (reason, code) => Object.assign(new Error(reason), { code });

const shell = {
  tabs: TABS,
  tab: "diagnostics",
  views: 0,
  chat: "",
  status: null,
  failure: null,
  // Set while the host does not answer. What is on show is then the last that it said.
  unreachable: "",
  fingerprint: "",
  job: null,
  error: "",
  // The names of the user's actions that are running or waiting.
  actions: [],
  // Grows when the panel clears itself, which voids the answers that are still on their way.
  epoch: 0,
  count,
  sentence,

  get isOpen() {
    return this.views > 0;
  },
  get scope() {
    return this.status?.scope;
  },
  get workspace() {
    return this.status?.workspace;
  },
  get failureTitle() {
    return FAILURE_TITLES[this.failure?.code] ?? "Code Intelligence is not running";
  },
  get failureIsRepairable() {
    return REPAIRABLE.includes(this.failure?.code);
  },

  mount() {
    if (this.views++ === 0) this.poll();
  },
  unmount() {
    if (--this.views === 0) clearTimeout(timer);
  },
  async poll() {
    clearTimeout(timer);
    if (!document.hidden) await this.refresh();
    clearTimeout(timer);
    if (this.isOpen) timer = setTimeout(() => this.poll(), this.jobIsRunning ? JOB_POLL_MS : POLL_MS);
  },

  select(tab) {
    Object.assign(this, { tab, error: "", viewer: null });
    if (this.status) this.followTabs();
  },
  moveTab(event) {
    const at = TABS.findIndex((tab) => tab.id === this.tab);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const index = (to + TABS.length) % TABS.length;
    this.select(TABS[index].id);
    event.currentTarget.querySelectorAll("[role=tab]")[index].focus();
  },
  badge(tab) {
    const badges = {
      diagnostics: this.totals.errors,
      edits: this.waitingProposals + this.journals.length,
      debugger: this.isDebugging ? "•" : 0,
      setup: this.setupNeedsAttention ? "!" : 0,
    };
    return badges[tab];
  },

  clear() {
    this.epoch++;
    this.error = "";
    this.actions = [];
    for (const part of PARTS) Object.assign(this, part.initial());
  },
  followChat() {
    const chat = globalThis.getContext?.() ?? "";
    if (chat === this.chat) return;
    Object.assign(this, { chat, status: null, failure: null, fingerprint: "" });
    this.clear();
  },

  async refresh() {
    this.followChat();
    const request = ++newestRequest;
    const reply = await send({ context_id: this.chat, operation: "status" });
    if (request !== newestRequest) return;
    this.unreachable = reply.code === "unreachable" && this.status ? reply.error : "";
    if (this.unreachable) return;
    // Until the host has taken a new job, it still reports the last one as done.
    if (!this.jobIsStarting) {
      if (reply.job?.state !== "running" && this.jobIsRunning && reply.job) this.jobEnded(reply.job);
      this.job = reply.job ?? null;
    }
    if (reply.ok && this.fingerprint && reply.scope.fingerprint !== this.fingerprint) this.clear();
    if (reply.ok) this.fingerprint = reply.scope.fingerprint;
    this.status = reply.ok ? reply : null;
    this.failure = reply.ok ? null : reply;
    if (reply.ok) await this.followTabs();
  },
  followTabs() {
    this.followLanguages(); // too slow for a poll to wait for
    return Promise.all([this.followProposals(), this.followDebugger(), this.followSource()]);
  },

  async command(operation, fields) {
    const reply = await send({ context_id: this.chat, operation, ...fields });
    if (!reply.ok) throw failureOf(reply.error, reply.code);
    return reply;
  },
  async ask(operation, fields) {
    const { epoch } = this;
    const reply = await this.command(operation, fields);
    if (epoch !== this.epoch) throw new Error("the chat or its settings changed meanwhile");
    // A verdict on a file or folder can be "unavailable" too, and still have something to show.
    const { status, code, reason, digest, reports } = reply.result;
    if (status === "unavailable" && !digest && !reports) throw failureOf(reason, code);
    return reply;
  },
  // owner is the agent to act as, if that is not the chat's first.
  toolReply(tool, args, owner) {
    return this.ask("tool", { tool, args, owner });
  },
  async tool(tool, args, owner) {
    return (await this.toolReply(tool, args, owner)).result;
  },
  isDoing(name) {
    return this.actions.includes(name);
  },
  // Runs a tab's actions in the order of the clicks, and shows a failure. Only a double click is dropped.
  async act(name, work) {
    const { epoch, tab } = this;
    this.followChat();
    if (epoch !== this.epoch) return this.poll();
    if (this.isDoing(name)) return;
    this.actions.push(name);
    this.error = "";
    const outcome = Promise.resolve(queues[tab])
      .then(() => (epoch === this.epoch ? work() : undefined))
      .then(
        () => "",
        (error) => sentence(error.message),
      );
    queues[tab] = outcome;
    const failure = await outcome;
    await this.poll();
    if (epoch === this.epoch) this.actions = this.actions.filter((other) => other !== name);
    if (failure) this.error = failure;
  },

  allows(tool) {
    return !this.status?.blocked.includes(tool);
  },
  relative(path) {
    const prefix = `${this.scope?.root}/`;
    return path?.startsWith(prefix) ? path.slice(prefix.length) : path;
  },
};

const model = {};
for (const part of [shell, ...PARTS.flatMap((tab) => [tab.initial(), tab.model])]) {
  Object.defineProperties(model, Object.getOwnPropertyDescriptors(part));
}

export const store = createStore("codeIntelligence", model);

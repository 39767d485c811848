// The panel's state. What it shows always belongs to one chat and one fingerprint.

import { createStore } from "/js/AlpineStore.js";
import { count, send, sentence } from "./client.js";
import { openFile } from "./navigation.js";
import * as debug from "./tabs/debugger.js";
import * as diagnostics from "./tabs/diagnostics.js";
import * as edits from "./tabs/edits.js";
import * as setup from "./tabs/setup.js";

const POLL_MS = 2000;
const JOB_POLL_MS = 500;
const PARTS = [diagnostics, edits, debug, setup];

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

const shell = {
  tabs: TABS,
  tab: "diagnostics",
  views: 0,
  chat: "",
  status: null,
  failure: null,
  job: null,
  error: "",
  busy: "",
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
    this.tab = tab;
    this.error = "";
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
    this.busy = "";
    for (const part of PARTS) Object.assign(this, part.initial());
  },
  followChat() {
    const chat = globalThis.getContext?.() ?? "";
    if (chat === this.chat) return;
    Object.assign(this, { chat, status: null, failure: null });
    this.clear();
  },

  async refresh() {
    this.followChat();
    const request = ++newestRequest;
    const reply = await send({ context_id: this.chat, operation: "status" });
    if (request !== newestRequest) return;
    if (reply.job?.state !== "running" && this.jobIsRunning && reply.job) this.jobEnded(reply.job);
    this.job = reply.job ?? null;
    if (this.status && reply.scope?.fingerprint !== this.scope.fingerprint) this.clear();
    this.status = reply.ok ? reply : null;
    this.failure = reply.ok ? null : reply;
    if (reply.ok) await this.followTabs();
  },
  followTabs() {
    return Promise.all([this.followProposals(), this.followDebugger(), this.followLanguages()]);
  },

  async command(operation, fields) {
    const reply = await send({ context_id: this.chat, operation, ...fields });
    if (!reply.ok) throw new Error(reply.error);
    return reply;
  },
  async ask(operation, fields) {
    const { epoch } = this;
    const reply = await this.command(operation, fields);
    if (epoch !== this.epoch) throw new Error("the chat or its settings changed meanwhile");
    if (reply.result.status === "unavailable") throw new Error(reply.result.reason);
    return reply;
  },
  toolReply(tool, args) {
    return this.ask("tool", { tool, args });
  },
  async tool(tool, args) {
    return (await this.toolReply(tool, args)).result;
  },
  // Runs one action of the user's at a time, and shows its failure.
  async act(name, work) {
    const { epoch } = this;
    this.followChat();
    if (epoch !== this.epoch) return this.poll();
    if (this.busy) return;
    Object.assign(this, { busy: name, error: "" });
    let failure = "";
    try {
      await work();
    } catch (error) {
      failure = sentence(error.message);
    }
    await this.poll();
    if (epoch === this.epoch) this.busy = "";
    this.error = failure;
  },

  allows(tool) {
    return !this.status?.blocked.includes(tool);
  },
  relative(path) {
    const prefix = `${this.scope?.root}/`;
    return path?.startsWith(prefix) ? path.slice(prefix.length) : path;
  },
  open(path) {
    openFile(path.startsWith("/") ? path : `${this.scope.root}/${path}`, this.chat);
  },
};

const model = {};
for (const part of [shell, ...PARTS.flatMap((tab) => [tab.initial(), tab.model])]) {
  Object.defineProperties(model, Object.getOwnPropertyDescriptors(part));
}

export const store = createStore("codeIntelligence", model);

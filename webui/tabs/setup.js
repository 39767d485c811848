// The Setup tab: what each grant allows, what it covers, and the health of the tools.

import { toast } from "../client.js";
import { openSettings } from "../navigation.js";

const GRANTS = [
  {
    kind: "semantic",
    title: "Code analysis",
    icon: "troubleshoot",
    text: "Language servers read this folder, check each edit and answer questions. Agents may search it, and apply the refactorings that they preview. None of the project's code runs.",
  },
  {
    kind: "debug",
    title: "Debugging",
    icon: "bug_report",
    text: "Agents may run the project's tests. They may also run the debug targets with the secrets that those name, step through them and read their variables. This runs the project's code with Agent Zero's rights.",
  },
  {
    kind: "evaluate",
    title: "Evaluating expressions",
    icon: "terminal",
    text: "In a debugged program, agents may run any expression, set variables, and use conditions and logpoints.",
  },
  {
    kind: "project",
    title: "The project's own settings",
    icon: "folder_special",
    text: "Use the project's .codeintel.yaml, which can name programs to run, and analysis that must run the project's code. Allow it only for code that you trust.",
  },
];

// The grant and the tool that each tab needs.
const NEEDS = {
  diagnostics: {
    kind: "semantic",
    tool: "code_inspect",
    use: "see errors after each edit and find your way around the code",
  },
  edits: { kind: "semantic", tool: "code_inspect", use: "preview, apply and undo refactorings" },
  debugger: { kind: "debug", tool: "debug_inspect", use: "stop a program at a breakpoint and look inside it" },
};

const STAGE_TONES = { installed: "good", intact: "good", damaged: "warn", failed: "bad" };

export const initial = () => ({ reviewedProfile: null, languages: null });

export const model = {
  grants: GRANTS,

  get gate() {
    const need = NEEDS[this.tab];
    // A subordinate works under grants of its own.
    const held = { edits: this.journals.length + this.proposals.length, debugger: this.sessions.length };
    if (!need || !this.scope || held[this.tab]) return null;
    if (!this.allows(need.tool)) {
      return {
        title: "Blocked by tool policy",
        text: `This agent profile may not use ${need.tool}, so the panel may not either.`,
      };
    }
    if (this.scope[`${need.kind}_trusted`]) return null;
    return {
      title: `${this.grantTitle(need.kind)} is off for ${this.scope.project ?? "the working folder"}`,
      text: this.scope.changed.length ? "Something changed since you allowed it." : `Allow it to ${need.use}.`,
      inSetup: true,
    };
  },
  get otherProfiles() {
    return this.status?.profiles ?? [];
  },
  // The scope whose grants are on show: the chat's own, or a subordinate profile's.
  get reviewed() {
    return this.otherProfiles.find((other) => other.profile === this.reviewedProfile && !other.error) ?? this.scope;
  },
  get setupNeedsAttention() {
    if (!this.status) return false;
    const refused = this.otherProfiles.some((other) => other.refused?.length);
    return refused || !this.scope.semantic_trusted || this.needsRepair;
  },
  get hasDamagedTool() {
    return this.shownTools.some((tool) => tool.damage);
  },
  get needsRepair() {
    const tools = this.status?.tools;
    return Boolean(tools) && (!tools.installed || tools.sidecar.outdated || this.hasDamagedTool);
  },
  get shownTools() {
    return (this.status?.tools.tools ?? []).filter((tool) => tool.default || tool.installed);
  },
  get jobIsRunning() {
    return this.job?.state === "running";
  },

  // A toast tells of a job that went well. A failure stays until it is dismissed.
  get showsJob() {
    return this.jobIsRunning || (this.job?.state === "failed" && this.job.id !== this.dismissedJob);
  },
  dismissedJob: "",
  jobIsStarting: false,

  toolState: (tool) => (tool.damage ? "damaged" : tool.installed ? "installed" : "missing"),
  languageState: (language) => (language.ready ? "ready" : language.damaged ? "damaged" : "not installed"),
  grantTitle: (kind) => GRANTS.find((grant) => grant.kind === kind)?.title ?? kind,
  stageTone: (stage) => STAGE_TONES[stage] ?? "info",
  isGranted(kind) {
    return Boolean(this.reviewed?.[`${kind}_trusted`]);
  },
  standing(other) {
    if (other.error) return other.error;
    const names = (kinds) => kinds.map((kind) => this.grantTitle(kind).toLowerCase()).join(", ");
    const allowed = GRANTS.map((grant) => grant.kind).filter((kind) => other[`${kind}_trusted`]);
    const parts = [
      other.refused.length && `Refused: ${names(other.refused)}.`,
      allowed.length && `Allowed: ${names(allowed)}.`,
    ];
    return parts.filter(Boolean).join(" ") || "Nothing is allowed.";
  },
  targetLine: (target) =>
    [target.type, target.module ? `-m ${target.module}` : target.program, ...(target.args ?? [])].join(" "),

  // This lists the project's files and reads those of its tools, so it is asked for once on each visit, not at each poll.
  async followLanguages() {
    if (this.tab !== "setup" || !this.workspace) this.languages = null;
    else if (!this.languages && !this.jobIsRunning) {
      this.languages = [];
      this.languages = (await this.ask("languages").catch(() => null))?.result.languages;
    }
  },

  // Quotes the fingerprint on screen, so that nothing is granted which the user has not seen.
  change(operation, fields) {
    const { profile, fingerprint } = this.reviewed;
    return this.act(`${operation} ${fields.kind}`, () => this.command(operation, { profile, fingerprint, ...fields }));
  },
  toggleGrant(kind) {
    return this.change("grant", { kind, enabled: !this.isGranted(kind) });
  },
  toggleAnyProgram() {
    return this.change("debug_any_program", { enabled: !this.reviewed.debug_any_program_here });
  },
  stopServices() {
    return this.act("close", async () => {
      await this.command("close");
      this.clear();
      toast("This chat's servers and debuggers are stopped.");
    });
  },
  download(languages = []) {
    return this.act("setup", async () => {
      this.job = { title: "Starting", state: "running", steps: [] };
      this.jobIsStarting = true;
      try {
        await this.command("setup", { confirm: true, wait: false, languages });
      } finally {
        this.jobIsStarting = false;
      }
    });
  },
  jobEnded(job) {
    this.languages = null;
    toast(job.state === "done" ? `${job.title} is done.` : `${job.title} failed.`, job.state === "done");
  },
  openSettings() {
    return openSettings(this.reviewed?.project, this.reviewed?.profile).catch((error) => toast(error.message, false));
  },
};

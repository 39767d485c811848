// The Debugger tab. It follows the chat's newest session, or the one that the user chose, whoever started it.

const CONTROLS = [
  { action: "continue", title: "Continue", icon: "play_arrow", states: ["stopped"] },
  { action: "pause", title: "Pause", icon: "pause", states: ["running"] },
  { action: "next", title: "Step over", icon: "step_over", states: ["stopped"] },
  { action: "step_in", title: "Step in", icon: "step_into", states: ["stopped"] },
  { action: "step_out", title: "Step out", icon: "step_out", states: ["stopped"] },
  { action: "stop", title: "Stop", icon: "stop", states: ["starting", "running", "stopped"] },
];
const STATE_TONES = { starting: "info", running: "good", stopped: "warn", failed: "bad" };
const ANY_PROGRAM = "";

const isLive = (session) => ["starting", "running", "stopped"].includes(session?.state);

function parseLines(text) {
  const lines = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  if (!lines.every((line) => Number.isInteger(line) && line > 0))
    throw new Error("give the lines as numbers, such as 12, 30");
  return lines;
}

const node = (variable, depth) => ({ ...variable, depth, children: null, hasMore: false });

function visibleRows(nodes) {
  return nodes.flatMap((item) => [
    item,
    ...visibleRows(item.children ?? []),
    ...(item.children && item.hasMore ? [{ moreOf: item, name: "Show more", depth: item.depth + 1 }] : []),
  ]);
}

export const initial = () => ({
  launch: { target: null, program: "", path: "", lines: "" },
  session: null,
  chosenSession: "",
  frames: [],
  frame: null,
  scopes: [],
  source: [],
  output: "",
});

export const model = {
  controls: CONTROLS,

  get sessions() {
    return this.status?.debuggers ?? [];
  },
  sessionTitle: (session) => [session.target, session.agent, session.state].filter(Boolean).join(" · "),
  get targets() {
    if (!this.scope?.debug_trusted) return [];
    const named = Object.keys(this.scope?.debug_targets ?? {}).map((name) => ({ value: name, title: name }));
    return this.scope?.debug_any_program ? [...named, { value: ANY_PROGRAM, title: "A program…" }] : named;
  },
  get target() {
    return this.launch.target ?? this.targets[0]?.value;
  },
  get isDebugging() {
    return isLive(this.session);
  },
  get stateTone() {
    return STATE_TONES[this.session?.state] ?? "plain";
  },
  get stateDetail() {
    const { state, stop, exit_code: code, reason } = this.session ?? {};
    if (state === "stopped") return stop?.reason ? `(${stop.reason})` : "";
    return reason ?? (code === undefined ? "" : `exit code ${code}`);
  },
  get breakpoints() {
    return Object.entries(this.session?.breakpoints ?? {}).flatMap(([path, items]) =>
      items.map((item) => ({ ...item, path: this.relative(path) })),
    );
  },
  get variableRows() {
    return visibleRows(this.scopes);
  },
  hasBreakpoint(line) {
    return this.breakpoints.some((item) => item.path === this.frame?.path && item.line === line);
  },
  hasChanged(row) {
    return (
      row.depth === 1 &&
      this.frame?.id === this.session?.frames?.[0]?.id &&
      this.session?.changed?.some(({ name }) => name === row.name)
    );
  },

  // Keeps the end in view, unless the user has scrolled away from it.
  followEnd(output) {
    if (output.dataset.held !== "true") output.scrollTop = output.scrollHeight;
  },
  noteScroll(output) {
    output.dataset.held = String(output.scrollHeight - output.scrollTop - output.clientHeight > 8);
  },

  inspect(action, args = {}) {
    return this.tool("debug_inspect", { action, session_id: this.session.session_id, ...args }, this.session.owner);
  },
  inspectStop(action, args) {
    return this.inspect(action, { stop_generation: this.session.stop_generation, ...args });
  },

  async followDebugger() {
    const chosen = this.sessions.find((session) => session.session_id === this.chosenSession);
    const shown = this.sessions.find((session) => session.session_id === this.session?.session_id);
    try {
      await this.show(chosen ?? this.sessions.findLast(isLive) ?? shown ?? this.sessions.at(-1) ?? null);
    } catch {
      // The program moved on between two calls. The next poll catches up.
    }
  },
  async show(summary) {
    const key = (session) => `${session?.session_id} ${session?.state} ${session?.stop_generation}`;
    if (key(summary) !== key(this.session)) Object.assign(this, { frames: [], frame: null, scopes: [], source: [] });
    if (summary?.session_id !== this.session?.session_id) this.output = "";
    this.session = summary;
    if (!summary || this.tab !== "debugger") return;
    if (summary.state === "stopped" && !this.scopes.length) {
      this.frames = (await this.inspectStop("stack")).stackFrames;
      await this.loadFrame(summary.frames?.[0] ?? this.frames[0]);
    }
    this.output = (await this.inspect("output")).output;
  },
  async rowsAround({ path, line }) {
    const shown = path && (await this.sourceAround({ path, line, owner: this.session.owner }).catch(() => null));
    return shown?.rows ?? [];
  },
  async loadFrame(frame) {
    const [{ scopes }, source] = await Promise.all([
      this.inspectStop("scopes", { frame_id: frame.id }),
      this.rowsAround(frame),
    ]);
    Object.assign(this, { frame, source, scopes: scopes.map((scope) => node(scope, 0)) });
    if (this.scopes[0]?.variablesReference) await this.loadChildren(this.scopes[0]);
  },
  async loadChildren(parent) {
    const known = parent.children ?? [];
    const page = await this.inspectStop("variables", {
      variables_reference: parent.variablesReference,
      start: known.length,
    });
    parent.children = [...known, ...page.variables.map((variable) => node(variable, parent.depth + 1))];
    parent.hasMore = page.truncated;
  },

  chooseSession(id) {
    this.chosenSession = id;
    return this.followDebugger();
  },
  chooseFrame(frame) {
    return this.act("frame", () => this.loadFrame(frame));
  },
  toggleRow(row) {
    if (row.children) row.children = null;
    else if (row.moreOf || row.variablesReference)
      return this.act("variables", () => this.loadChildren(row.moreOf ?? row));
  },
  startDebugging() {
    return this.act("launch", async () => {
      const program = this.launch.program.trim();
      const lines = parseLines(this.launch.lines);
      const path = this.launch.path.trim() || this.scope.debug_targets[this.target]?.program || program;
      const what = this.target === ANY_PROGRAM ? { program } : { target: this.target };
      this.chosenSession = "";
      await this.show(await this.tool("debug_launch", { ...what, breakpoints: lines.length ? [{ path, lines }] : [] }));
    });
  },
  control(action, args = {}) {
    const { session_id, stop_generation, owner, agent } = this.session;
    return this.act(`${action} ${args.lines ?? ""}`, async () => {
      const summary = await this.tool("debug_control", { action, session_id, stop_generation, ...args }, owner);
      await this.show({ ...summary, owner, agent });
    });
  },
  setBreakpoints() {
    try {
      const path = this.launch.path.trim() || this.session.location?.path;
      return this.control("breakpoints", { path, lines: parseLines(this.launch.lines) });
    } catch (error) {
      this.error = this.sentence(error.message);
    }
  },
  toggleBreakpoint(line) {
    const { path } = this.frame;
    if (!this.hasBreakpoint(line)) return this.control("breakpoints", { path, lines: [line], add: true });
    const others = this.breakpoints.filter((item) => item.path === path && item.line !== line).map((item) => item.line);
    return this.control("breakpoints", { path, lines: others });
  },
};

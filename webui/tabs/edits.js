// The Edits tab: the chat's proposals with their diffs, the project's applied edits, and edits that were interrupted.

import { count, toast } from "../client.js";
import { diffRows } from "./diff.js";

const VERDICTS = {
  clean: { tone: "good", label: "clean" },
  review: { tone: "warn", label: "needs review" },
  breaks: { tone: "bad", label: "breaks code" },
  unchecked: { tone: "plain", label: "unchecked" },
};
const STATUS_TONES = {
  proposed: "info",
  applied: "good",
  stale: "warn",
  rolled_back: "warn",
  recovery_required: "bad",
};

// Status lists a proposal in brief. previews holds its diffs and risks, which never change.
export const initial = () => ({ previews: {}, accepted: {}, applied: [] });

export const model = {
  diffRows,
  verdict: (proposal) => VERDICTS[proposal.verdict] ?? VERDICTS.unchecked,
  statusTone: (proposal) => STATUS_TONES[proposal.status] ?? "plain",

  get proposals() {
    return this.status?.proposals ?? [];
  },
  // Those that outlasted their proposals, or that another chat applied.
  get earlierEdits() {
    return this.applied.filter((edit) => !this.proposals.some((proposal) => proposal.id === edit.id));
  },
  get waitingProposals() {
    return this.proposals.filter((proposal) => proposal.status === "proposed").length;
  },
  get journals() {
    return this.status?.recovery ?? [];
  },
  timeLeft({ expires_in_seconds: seconds }) {
    return seconds < 60 ? `${seconds} s left` : `${Math.floor(seconds / 60)} min left`;
  },
  extent(proposal) {
    const parts = [`${count(proposal.edit_count, "change")} in ${count(proposal.file_count, "file")}`];
    if (proposal.agent) parts.push(`by ${proposal.agent}`);
    if (proposal.status === "proposed") parts.push(this.timeLeft(proposal));
    return parts.join(" · ");
  },
  appliedAt: (edit) => new Date(edit.applied).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
  openChanged(proposal, file) {
    const path = (proposal.status === "applied" && file.new_path) || file.path;
    return this.open(path, diffRows(file.diff).find((row) => row.sign !== " ")?.number);
  },
  remarks: (proposal) => [
    ...(proposal.gaps ?? []).map((gap) => `Not checked: ${gap.reason}`),
    ...(proposal.notes ?? []),
  ],
  needsAcceptance(proposal) {
    return proposal.status === "proposed" && proposal.needs_accept_risks;
  },

  async followProposals() {
    if (this.tab !== "edits") return;
    this.applied = (await this.ask("applied").catch(() => null))?.result.edits ?? this.applied;
    for (const { id, owner } of this.proposals.filter((proposal) => !this.previews[proposal.id])) {
      const preview = await this.tool("code_propose", { action: "show", proposal_id: id }, owner).catch(() => null);
      if (preview) this.previews[id] = preview;
    }
  },
  showMore({ id, owner }) {
    return this.act("show", async () => {
      const { files, risks, next: start } = this.previews[id];
      const page = await this.tool("code_propose", { action: "show", proposal_id: id, start }, owner);
      this.previews[id] = { ...page, files: [...files, ...page.files], risks: [...risks, ...page.risks] };
    });
  },
  showWholeDiff({ id, owner }, file) {
    return this.act("diff", async () => {
      let [diff, start] = ["", 0];
      do {
        const page = await this.tool(
          "code_propose",
          { action: "diff", proposal_id: id, path: file.path, start },
          owner,
        );
        [diff, start] = [diff + page.diff, page.next];
      } while (start);
      Object.assign(file, { diff, truncated: false });
    });
  },

  propose(args) {
    return this.act("propose", async () => {
      await this.tool("code_propose", args);
      this.answer = null;
      this.select("edits");
    });
  },
  applyProposal({ id, owner }) {
    return this.act(`apply ${id}`, async () => {
      const args = { proposal_id: id, accept_risks: Boolean(this.accepted[id]) };
      const { paths } = await this.tool("code_apply", args, owner);
      toast(`Applied to ${count(paths.length, "file")}.`);
    });
  },
  undoEdit({ id, owner }) {
    return this.act(`undo ${id}`, async () => {
      const { paths } = (await this.ask("undo", { owner, args: { id } })).result;
      toast(`Restored ${count(paths.length, "file")}.`);
    });
  },
  resolveJournal({ id }, choice) {
    if (choice === "keep" && !confirm("Keep the files as they are? The saved originals will be discarded.")) return;
    return this.act("recover", () => this.command("recover", { journal: id, choice }));
  },
};

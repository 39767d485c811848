// The Edits tab: proposals with their diffs, and edits that were interrupted.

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
export const initial = () => ({ previews: {}, accepted: {} });

export const model = {
  diffRows,
  verdict: (proposal) => VERDICTS[proposal.verdict] ?? VERDICTS.unchecked,
  statusTone: (proposal) => STATUS_TONES[proposal.status] ?? "plain",

  get proposals() {
    return this.workspace?.proposals ?? [];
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
    return [...parts, ...(proposal.status === "proposed" ? [this.timeLeft(proposal)] : [])].join(" · ");
  },
  remarks: (proposal) => [
    ...(proposal.gaps ?? []).map((gap) => `Not checked: ${gap.reason}`),
    ...(proposal.notes ?? []),
  ],
  needsAcceptance(proposal) {
    return proposal.status === "proposed" && proposal.needs_accept_risks;
  },

  async followProposals() {
    if (this.tab !== "edits" || !this.allows("code_propose")) return;
    for (const { id } of this.proposals.filter((proposal) => !this.previews[proposal.id])) {
      const preview = await this.tool("code_propose", { action: "show", proposal_id: id }).catch(() => null);
      if (preview) this.previews[id] = preview;
    }
  },
  showMore({ id }) {
    return this.act("show", async () => {
      const { files, risks, next: start } = this.previews[id];
      const page = await this.tool("code_propose", { action: "show", proposal_id: id, start });
      this.previews[id] = { ...page, files: [...files, ...page.files], risks: [...risks, ...page.risks] };
    });
  },
  showWholeDiff({ id }, file) {
    return this.act("diff", async () => {
      let [diff, start] = ["", 0];
      do {
        const page = await this.tool("code_propose", { action: "diff", proposal_id: id, path: file.path, start });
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
  applyProposal({ id }) {
    return this.act("apply", async () => {
      const { paths } = await this.tool("code_apply", { proposal_id: id, accept_risks: Boolean(this.accepted[id]) });
      toast(`Applied to ${count(paths.length, "file")}.`);
    });
  },
  undoProposal({ id }) {
    return this.act("undo", async () => {
      const { paths } = await this.tool("code_apply", { proposal_id: id, undo: true });
      toast(`Restored ${count(paths.length, "file")}.`);
    });
  },
  resolveJournal({ id }, choice) {
    if (choice === "keep" && !confirm("Keep the files as they are? The saved originals will be discarded.")) return;
    return this.act("recover", () => this.command("recover", { journal: id, choice }));
  },
};

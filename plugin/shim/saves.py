"""The user's changes in the host's editor and file browser. An agent hears of their errors, and is never blamed."""

import os
from contextlib import suppress
from typing import Any

from . import chats, feedback, host, runtime
from .folders import NAME
from .refusal import Json, Refusal
from .session import Session
from .threads import background, off_loop

# The files that the user's changes have affected, of which the agent has not heard yet.
_AFFECTED = "_code_intelligence_user_affected"
_LISTED = 20


async def user_changed_files(_agent: None, data: Json, **_: Any) -> None:
    paths = [os.path.join("/", path) for path in data.get("paths") or [data.get("path")] if path]
    if data.get("source") != NAME:
        await off_loop(_claim_in_latest_chats, paths)


def _claim_in_latest_chats(paths: list[str]) -> None:
    """Each file is checked under the grants of the latest chat that may check its root."""
    unclaimed = [path for path in paths if not os.path.isdir(path)]
    for agent in chats.first_agents():
        if not unclaimed:
            return
        with suppress(Refusal):  # another chat's profile may be allowed
            unclaimed = _claim_in_chat_of(agent, unclaimed)


def _claim_in_chat_of(agent: host.Agent, paths: list[str]) -> list[str]:
    """Returns the paths that are not in this agent's root."""
    scope = feedback.admit(agent)
    inside = [path for path in paths if scope.contains(path)]

    def claim(session: Session) -> None:
        feedback.ask(session, "saved", {"paths": inside, "defer": True})
        background(_finish, session, inside)

    if inside:
        runtime.with_session(agent, scope, claim, as_user=True)
    return [path for path in paths if path not in inside]


def _finish(session: Session, paths: list[str]) -> None:
    """Ends the user's turn: while another is open, no agent is sent back for what its shell broke."""
    try:
        result: Json = {"resume": True}
        while result.get("resume"):
            result, _ = feedback.ask(session, "complete", {})
    except Refusal:
        runtime.current().release(lambda other: other is session)
        return
    broken = [os.path.join(session.scope.root, finding["path"]) for finding in result["introduced"]]
    session.agent.data.setdefault(_AFFECTED, set()).update(map(os.path.realpath, paths + broken))


def news(agent: host.Agent) -> str:
    """The errors that those files have now, masked. A file whose check is not done is kept for a later step."""
    affected: set[str] = agent.data.get(_AFFECTED, set())
    due = affected.copy()
    if not due:
        return ""
    try:
        problems, _ = runtime.with_session(agent, feedback.admit(agent), lambda s: feedback.ask(s, "problems", {}))
    except Refusal:  # `collect` meets the same fault, and reports it
        return ""
    reports = [report for report in problems["reports"] if report["path"] in due]
    affected -= due - {report["path"] for report in reports if report["status"] in ("pending", "stale")}
    lines = [
        f"{report['file']}:{finding['line']}:{finding['column']} error {finding.get('code', '')}: {finding['message']}"
        for report in reports
        for finding in report.get("diagnostics", [])
        if finding["severity"] == "error"
    ][:_LISTED]
    total = sum(report.get("errors", 0) for report in reports if "diagnostics" in report)
    if total > len(lines):
        lines.append(f"… and {total - len(lines)} more; ask for diagnostics to see them")
    heading = "the user changed files in the editor; errors now in them and in files that they affect:"
    return str(host.masked(agent, "\n".join([heading, *lines]))) if lines else ""

"""What the panel shows of a chat's work: one state of the project, whichever agent acted."""

from contextlib import suppress

from . import calls, chats, host, runtime
from .refusal import Json, Refusal
from .session import Session
from .sidecar import QUICK_SECONDS


def sessions_of(agent: host.Agent, root: str) -> list[Session]:
    """Those of the chat's agents on this root, its subordinates included."""
    return [
        session
        for session in runtime.current().sessions()
        if session.scope.root == root and session.is_the_agents() and chats.works_for(session.agent, agent.context)
    ]


def actor(agent: host.Agent, owner: object) -> host.Agent:
    """The agent that holds a proposal or debug session which the user acts on."""
    if owner is None:
        return agent
    for session in sessions_of(agent, host.admit(agent).root):
        if session.owner == owner:
            return session.agent
    raise Refusal("not_found", "that agent no longer works for this chat, so what it held has ended")


def describe(agent: host.Agent, scope: host.Scope, review: Json) -> Json:
    """`problems`, and the `proposals` and `debuggers` of each agent, as far as its own grants and policy go."""
    described: Json = {"proposals": [], "debuggers": []}
    if review["grants"].get("semantic") and host.allows(agent, "code_inspect"):
        described["problems"] = runtime.with_session(agent, scope, _problems)
    for session in sessions_of(agent, scope.root):
        holder = {"owner": session.owner, "agent": "" if session.agent is agent else chats.title(session.agent)}
        with suppress(Refusal):  # it has ended meanwhile
            for kind, items in _held_by(session, review if session.agent is agent else session.review()).items():
                described[kind] += [item | holder for item in items]
    return described


def _problems(session: Session) -> Json:
    result, _ = calls.ask(session, "code_inspect", "problems", {}, QUICK_SECONDS)
    return result


def _held_by(session: Session, review: Json) -> Json:
    held = {}
    if host.allows(session.agent, "code_inspect"):
        held["proposals"] = review.get("workspace", {}).get("proposals", [])
    if review["grants"].get("debug") and host.allows(session.agent, "debug_inspect"):
        held["debuggers"] = session.ask("debuggers", {})[0].get("sessions", [])
    return held

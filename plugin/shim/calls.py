"""Tool calls, from the model or the panel, under the same checks."""

import json
import os

from . import chats, host, profiles, runtime
from .refusal import Json, Refusal, failure
from .session import Session
from .sidecar import CALL_SECONDS
from .threads import off_loop

# Each path written in this turn, with the token of the session that was told. A new session (after a
# crash, a reload or a late grant) is told again. The host does not save keys that start with "_".
EDITS = "_code_intelligence_edits"

# Each tool with the grant that it needs. The sidecar enforces these; we only name them in Setup.
GRANT_OF = {
    "code_inspect": "semantic",
    "code_propose": "semantic",
    "code_apply": "semantic",
    "code_intel": "semantic",
    "code_test": "debug",
    "debug_launch": "debug",
    "debug_control": "debug",
    "debug_inspect": "debug",
    "debug_evaluate": "evaluate",
}


def ask(session: Session, tool: str, route: str, body: Json, seconds: float) -> tuple[Json, str]:
    """Asks on behalf of a tool. A missing grant is raised, and noted for Setup."""
    first_use = tool not in session.tools_used
    session.tools_used.add(tool)  # before the call, which may be long
    try:
        result, text = session.ask(route, body, seconds)
        if result.get("code") == "not_granted":
            raise Refusal("not_granted", result["reason"])
    except Refusal as refusal:
        if refusal.code == "not_granted":
            if first_use:
                session.tools_used.discard(tool)
            named = refusal.reason.partition(" ")[0]  # a conditional breakpoint needs more than its tool does
            kind = named if named in GRANT_OF.values() else GRANT_OF[tool]
            profiles.note_refusal(session.scope.root, session.scope.profile, kind)
        raise
    return result, text


def _use(session: Session, tool: str, args: Json) -> tuple[Json, str]:
    result, text = ask(session, tool, f"tools/{tool}", args, CALL_SECONDS)
    if tool == "code_apply":
        paths = [os.path.join(session.scope.root, path) for path in _written(result)]
        session.agent.data.setdefault(EDITS, {}).update(dict.fromkeys(paths, session.token))
    return result, text


def _written(applied: Json) -> list[str]:
    return list(applied.get("paths") or []) if applied.get("status") in ("applied", "undone") else []


def _call(agent: host.Agent, tool: str, args: Json) -> tuple[Json, str]:
    scope = host.admit(agent, tool)
    result, text = runtime.with_session(agent, scope, lambda session: _use(session, tool, args))
    if result.get("debuggers") and not host.allows(agent, "debug_inspect"):
        result["debuggers"] = []
        text = json.dumps(result, ensure_ascii=False)
    if tool == "code_inspect" and result.get("tests") and not host.allows(agent, "code_test"):
        del result["tests"]
        text = json.dumps(result, ensure_ascii=False)
    return result, text


async def call(agent: host.Agent, tool: str, args: Json) -> tuple[Json, str]:
    result, text = await off_loop(_call, agent, tool, args)
    if tool == "code_apply":
        await announce(result)
    return result, text


async def announce(applied: Json) -> None:
    """Tells the host of the files that an apply or an undo has written."""
    if _written(applied):
        try:
            await host.announce_edit(applied["paths"])
        except Exception as error:  # the edit is on disk, so the reply must say so
            host.log(f"another plugin failed on our edit: {error}")


async def for_model(agent: host.Agent, tool: str, method: str | None, args: Json) -> str:
    """The text of a tool's result. It never raises."""
    if method and "action" not in args:
        args = {**args, "action": method}
    try:
        _, text = await call(chats.principal(agent), tool, args)
    except Exception as error:
        refusal = Refusal.of(error)
        return json.dumps(failure(refusal.code, host.masked(agent, refusal.reason)), ensure_ascii=False)
    return str(host.masked(agent, text))

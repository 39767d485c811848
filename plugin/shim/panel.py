"""The panel's API. A call acts as one of the chat's agents, under the same policy and grants as its model."""

from collections.abc import Callable
from typing import Any

from . import binary, calls, chats, folders, host, journals, overview, repair, review, runtime
from .refusal import Json, Refusal
from .session import Session
from .sidecar import CALL_SECONDS
from .threads import off_loop


async def command(request: Any, find_chat: Callable[[str], Any]) -> Json:
    """Answers one request. It never raises: the host would send the exception's text unmasked."""
    agent = None
    try:
        if not isinstance(request, dict):
            raise Refusal("invalid_argument", "the request must be a JSON object")
        if request.get("operation") == "validate":
            await off_loop(review.validate, request.get("settings"))
            return {"ok": True}
        agent = _agent(request.get("context_id"), find_chat)
        if request.get("operation") in ("tool", "source", "undo"):
            agent = await off_loop(overview.actor, agent, request.get("owner"))
        if request.get("operation") == "tool":
            reply = await _tool(agent, request.get("tool"), request.get("args") or {})
        elif request.get("operation") in tuple(_VIEWS):
            reply = await off_loop(_view, agent, request["operation"], request.get("args") or {})
            await calls.announce(reply["result"])
        else:
            reply = await off_loop(_operate, agent, request)
    except Exception as error:
        refusal = Refusal.of(error)
        reply = {"ok": False, "error": refusal.reason, "code": refusal.code, "job": repair.progress()}
    return dict(host.masked(agent, reply))


def _agent(chat_id: Any, find_chat: Callable[[str], Any]) -> host.Agent:
    try:
        if isinstance(chat_id, str) and chat_id:  # an empty ID would pick or create a chat
            return find_chat(chat_id).agent0
    except Exception:
        raise Refusal("no_chat", "that chat does not exist; select one") from None
    raise Refusal("no_chat", "context_id is missing; select a chat")


async def _tool(agent: host.Agent, tool: Any, args: Any) -> Json:
    if not isinstance(tool, str) or tool not in calls.GRANT_OF or not isinstance(args, dict):
        raise Refusal("invalid_argument", f"tool must be one of {', '.join(calls.GRANT_OF)}, and args an object")
    result, text = await calls.call(agent, tool, args)
    return {"ok": True, "result": result, "text": text}


# Routes of the sidecar that only the panel needs, each with the tools whose policy covers it.
_VIEWS: dict[str, tuple[tuple[str, ...], Callable[[Session, Json], Json]]] = {
    "languages": (("code_inspect",), lambda session, _: {"languages": session.languages()}),
    "source": (("code_inspect", "debug_inspect"), lambda session, args: session.ask("source", args)[0]),
    "applied": (("code_inspect",), lambda session, _: session.ask("applied", {})[0]),
    "undo": (("code_apply",), lambda session, args: session.ask("undo", args, CALL_SECONDS)[0]),
}


def _view(agent: host.Agent, name: str, args: Json) -> Json:
    tools, fetch = _VIEWS[name]
    tool = next((tool for tool in tools if host.allows(agent, tool)), tools[0])
    return {"ok": True, "result": runtime.with_session(agent, host.admit(agent, tool), lambda s: fetch(s, args))}


def _operate(agent: host.Agent, request: Json) -> Json:
    name = request.get("operation") or "status"
    operation = _OPERATIONS.get(name) if isinstance(name, str) else None
    if operation is None:
        raise Refusal("invalid_argument", f"operation must be one of tool, validate, {', '.join(_OPERATIONS | _VIEWS)}")
    profile = request.get("profile")
    if profile is not None and not host.is_profile_name(profile):
        raise Refusal("invalid_argument", "profile must be the name of an agent profile")
    operation(agent, host.admit(agent, profile=profile), request)
    return _status(agent)


def _grant(agent: host.Agent, scope: host.Scope, request: Json) -> None:
    review.grant(agent, scope, request.get("kind"), request.get("fingerprint"), enabled=request.get("enabled") is True)


def _any_program(agent: host.Agent, scope: host.Scope, request: Json) -> None:
    review.allow_any_program(agent, scope, request.get("fingerprint"), enabled=request.get("enabled") is True)


def _setup(_agent: host.Agent, _scope: host.Scope, request: Json) -> None:
    languages = request.get("languages") or []
    if request.get("confirm") is not True:
        raise Refusal("invalid_argument", "this downloads tools; send confirm: true")
    if not isinstance(languages, list) or not all(isinstance(name, str) for name in languages):
        raise Refusal("invalid_argument", "languages must be a list of names")
    job = repair.start(languages)
    if request.get("wait") is not False:
        job.result()
        if reason := (repair.progress() or {}).get("reason"):
            raise Refusal("tool_missing", reason)


def _close(agent: host.Agent, _scope: host.Scope, _request: Json) -> None:
    runtime.current().release(lambda session: chats.works_for(session.agent, agent.context))


def _recover(_agent: host.Agent, _scope: host.Scope, request: Json) -> None:
    choice, journal = request.get("choice"), request.get("journal")
    if choice not in ("keep", "restore") or not isinstance(journal, str) or not journal.isalnum():
        raise Refusal("invalid_argument", "choice must be keep or restore, and journal a journal's id")
    journals.resolve(journal, choice)


_OPERATIONS: dict[str, Callable[[host.Agent, host.Scope, Json], None]] = {
    "status": lambda *_: None,
    "grant": _grant,
    "debug_any_program": _any_program,
    "setup": _setup,
    "close": _close,
    "recover": _recover,
}


def _status(agent: host.Agent) -> Json:
    scope = host.admit(agent)
    reviewed = review.current(agent, scope)
    blocked = [tool for tool in calls.GRANT_OF if not host.allows(agent, tool)]
    reply: Json = {
        "ok": True,
        "scope": review.describe(scope, reviewed),
        "profiles": review.other_profiles(agent, scope),
        "blocked": blocked,
        "tools": _tools(),
        "recovery": journals.unresolved(),
        "job": repair.progress(),
        **overview.describe(agent, scope, reviewed),
    }
    if reviewed.get("workspace") and "code_inspect" not in blocked:
        reply["workspace"] = reviewed["workspace"] | ({"debuggers": []} if "debug_inspect" in blocked else {})
        if "code_test" in blocked:
            reply["workspace"].pop("tests", None)
    return reply


def _tools() -> Json:
    with runtime.current().sidecar() as sidecar:
        toolchain: Json = sidecar.call("GET", "/v1/toolchain")
        outdated = binary.is_outdated() or sidecar.version != folders.version()
        installed = [tool for tool in toolchain["tools"] if tool["installed"]]
        return {
            **toolchain,
            "versions": {tool["name"]: tool for tool in installed},
            "npm": {tool["name"]: tool["version"] for tool in installed if tool["registry"] == "npm"},
            "sidecar": {"version": sidecar.version, "outdated": outdated},
        }

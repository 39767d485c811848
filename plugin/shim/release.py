"""Host events that end sessions. They are synchronous and may fire on the chats' loop, so none of them waits."""

from collections.abc import Callable
from typing import Any

from . import runtime
from .folders import NAME
from .refusal import Json
from .session import Session
from .threads import background


def _arguments(data: Json, *names: str) -> Json:
    return {**dict(zip(names, data.get("args") or (), strict=False)), **(data.get("kwargs") or {})}


def _release(chosen: Callable[[Session], bool]) -> None:
    if active := runtime.running():
        background(active.release, chosen)


def chat_removed(_agent: None, data: Json, **_: Any) -> None:
    chat_id = _arguments(data, "id").get("id")
    _release(lambda session: session.agent.context.id == chat_id)


def chat_reset(_agent: None, data: Json, **_: Any) -> None:
    chat = _arguments(data, "self")["self"]
    _release(lambda session: session.agent.context is chat)


def plugins_changed(_agent: None, data: Json, **_: Any) -> None:
    call = _arguments(data, "plugin_names", "python_change")
    # Names that start with "_" are the host's own plugins, which reload apart from the user's.
    unloads_us = any(not name.startswith("_") for name in call.get("plugin_names") or [NAME])
    if call.get("python_change") and unloads_us and (active := runtime.running()):
        active.closed.set()
        background(active.close)


def plugin_toggled(_agent: None, data: Json, **_: Any) -> None:
    call = _arguments(data, "plugin_name", "enabled", "project_name", "agent_profile")
    project, profile = call.get("project_name"), call.get("agent_profile")
    if call.get("plugin_name") == NAME and not call.get("enabled"):
        _release(lambda s: project in (None, "", s.scope.project) and profile in (None, "", s.scope.profile))

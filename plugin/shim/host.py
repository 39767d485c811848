"""Everything that the shim asks of Agent Zero. Features of later hosts are detected, never assumed."""

import html
import importlib
import os
import re
from dataclasses import dataclass
from typing import Any

import agent as host_agent
from helpers import cache, extension, notification, plugins, projects, runtime, secrets, settings
from helpers.print_style import PrintStyle

from . import environment, profiles
from .folders import NAME
from .refusal import Json, Refusal

Agent = Any

# Values that the caller must quote back. A short secret can occur in one by chance.
_HANDLES = frozenset({"fingerprint", "id", "session_id", "proposal_id", "action_id", "owner"})

_OPEN_SETUP = (
    '<button type="button" class="button confirm" style="margin-top:.5rem" '
    f"onclick=\"import('/plugins/{NAME}/webui/navigation.js').then((m) => m.openPanel('setup'))\">Open Setup</button>"
)


@dataclass(frozen=True)
class Scope:
    """Where an agent works and with which settings. A sidecar context lasts while this stays equal."""

    root: str
    project: str | None
    profile: str
    config: Json

    @property
    def label(self) -> str:
        """The part of the fingerprint that only the host knows."""
        return f"profile {self.profile}" + ("" if self.project else ", no project")

    def contains(self, path: str) -> bool:
        return os.path.commonpath([self.root, os.path.realpath(path)]) == self.root


def admit(agent: Agent, tool: str | None = None, profile: str | None = None) -> Scope:
    """Checks enablement, tool policy and execution location, and reads the agent's scope."""
    if NAME not in plugins.get_enabled_plugins(agent):
        raise Refusal("disabled", "Code Intelligence is switched off here; switch it on under Plugins")
    if tool and not allows(agent, tool):
        raise Refusal("blocked", f"{tool} is blocked by the tool policy of this agent profile")
    if not runtime.is_dockerized():
        raise Refusal(
            "unsupported_location",
            "unsupported execution location: this Agent Zero sends file operations to another machine; "
            "use the plugin in the instance that holds the files",
        )
    project = projects.get_context_project_name(agent.context) or None
    folder = projects.get_project_folder(project) if project else settings.get_settings().get("workdir_path")
    if not folder or not os.path.isabs(folder):
        raise Refusal("invalid_config", "there is no workspace; activate a project, or set an absolute workdir path")
    root = os.path.realpath(folder)
    profile = profile_of(agent) if profile is None else profile
    config = effective_config(plugins.get_plugin_config(NAME, agent=agent, agent_profile=profile))
    if profiles.of_root(root).get(profile, {}).get("debug_any_program"):
        config["debug_any_program"] = True
    return Scope(root, project, profile, config)


def effective_config(saved: Any) -> Json:
    """The host does not merge saved settings with the defaults."""
    if not isinstance(saved or {}, dict):
        raise Refusal("invalid_config", "the saved settings are not a JSON object; save them again in Settings")
    merged = {**(plugins.get_default_plugin_config(NAME) or {}), **(saved or {})}
    config = {key: value for key, value in merged.items() if value is not None and value != ""}
    if environment.USER_PYTHON.exists():
        config.setdefault("python_fallback", str(environment.USER_PYTHON))
    return config


def allows(agent: Agent, tool: str) -> bool:
    """Only a host with no tool policy at all allows without asking. A policy that fails denies."""
    try:
        return bool(importlib.import_module("helpers.tool_policy").resolve_tool(agent, tool).allowed)
    except Exception as error:
        return isinstance(error, ModuleNotFoundError) and error.name == "helpers.tool_policy"


def profile_of(agent: Agent) -> str:
    return str(agent.config.profile or "")


def is_profile_name(name: Any) -> bool:
    """The host joins a profile's name into a path, and reads wildcards in it."""
    return isinstance(name, str) and not re.search(r"^\.|[/\\*?\[]", name)


def is_current(agent: Agent) -> bool:
    """Whether the agent still belongs to a chat. A reset or a new subordinate replaces it."""
    chat = host_agent.AgentContext.get(agent.context.id)
    member = chat.agent0 if chat else None
    while member is not None and member is not agent:
        member = member.get_data(host_agent.Agent.DATA_NAME_SUBORDINATE)
    return member is agent


def secret_values(agent: Agent) -> dict[str, str]:
    return dict(secrets.get_secrets_manager(agent.context).load_secrets())


def masked(agent: Agent | None, value: Any) -> Any:
    """Masks every string of a JSON value. It must come before encoding or cutting, which hide a secret's shape."""
    mask = secrets.get_secrets_manager(agent.context if agent else None).mask_values

    def walk(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: item if key in _HANDLES else walk(item) for key, item in part.items()}
        if isinstance(part, list):
            return [walk(item) for item in part]
        return mask(part) if isinstance(part, str) else part

    return walk(value)


def point_to_setup(message: str, *, failed: bool = False) -> None:
    """Shows the user a notification with a button that opens Setup. The host renders it as HTML."""
    kind = notification.NotificationType
    notification.NotificationManager.send_notification(
        type=kind.ERROR if failed else kind.INFO,
        priority=notification.NotificationPriority.HIGH,
        title="Code Intelligence",
        message=f"<div>{html.escape(message)}</div>{_OPEN_SETUP}",
        display_time=30,
        group=NAME,
    )


def tell_chat(agent: Agent, heading: str, text: str) -> None:
    agent.context.log.log(type="warning", heading=f"Code Intelligence: {heading}", content=text)


async def announce_edit(paths: list[str]) -> None:
    """Lets the host's editor and file browser see files that we changed."""
    data = {"action": "edit", "path": paths[0], "paths": paths, "source": NAME}
    await extension.call_extensions_async("workdir_file_mutation_after", agent=None, data=data)


def forget_hooks() -> None:
    cache.remove(plugins.HOOKS_CACHE_AREA, NAME)


def log(message: str) -> None:
    PrintStyle.warning(f"Code Intelligence: {message}")

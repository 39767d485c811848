"""A host with room for one plugin. Tests set `base`, and fill `configs` and `toggles` by (project, profile)."""

import importlib.util
import runpy
from pathlib import Path
from typing import Any

import yaml
from helpers import cache, extension, modules

NAME = "code_intelligence"
HOOKS_CACHE_AREA = "hooks"

base = Path()
configs: dict[tuple[str, str], Any] = {}
toggles: dict[tuple[str, str], bool] = {}


def is_july() -> bool:
    return importlib.util.find_spec("helpers.parallel_tools") is not None


def is_november() -> bool:
    return importlib.util.find_spec("helpers.tool_policy") is not None


def folder() -> Path:
    return base / "usr" / "plugins" / NAME


def _first(saved: dict[tuple[str, str], Any], project: str, profile: str, default: Any) -> Any:
    scopes = [(project, profile), (project, ""), ("", profile), ("", "")]
    return next((saved[scope] for scope in scopes if scope in saved), default)


def get_enabled_plugins(agent: Any) -> list[str]:
    project, profile = (agent.context.project or "", agent.config.profile) if agent else ("", "")
    return [NAME] if _first(toggles, project, profile, True) else []


def get_default_plugin_config(name: str) -> Any:
    return yaml.safe_load((folder() / "default_config.yaml").read_text(encoding="utf-8"))


def get_plugin_config(name: str, agent: Any, agent_profile: str) -> Any:
    project = agent.context.project or ""
    visible = {scope: saved for scope, saved in configs.items() if is_november() or scope[1] or not scope[0]}
    return _first(visible, project, agent_profile, get_default_plugin_config(name))


def call_plugin_hook(hook: str) -> None:
    key = (HOOKS_CACHE_AREA, NAME)
    if key not in cache.entries:
        cache.entries[key] = runpy.run_path(str(folder() / "hooks.py"))
    cache.entries[key][hook](default=None, **({"hook_context": {}} if is_november() else {}))


@extension.extensible
def toggle_plugin(plugin_name: str, enabled: bool, project_name: str = "", agent_profile: str = "") -> None:
    toggles[project_name, agent_profile] = enabled


@extension.extensible
def after_plugin_change(plugin_names: list[str] | None = None, python_change: bool = False) -> None:
    cache.entries.clear()
    if python_change:
        modules.purge_namespace("usr.plugins")

from typing import Any

from helpers import plugins


def get_context_project_name(context: Any) -> Any:
    return context.project


def get_project_folder(name: str) -> str:
    return str(plugins.base / "usr" / "projects" / name)

from types import SimpleNamespace
from typing import Any

blocked: set[str] = set()
broken = False


def resolve_tool(agent: Any, tool_name: str) -> Any:
    if broken:
        raise ModuleNotFoundError("No module named 'helpers.tool_actions'", name="helpers.tool_actions")
    return SimpleNamespace(allowed=f"plugin:code_intelligence:{tool_name}" not in blocked)

"""Puts each tool's schema at the end of its prompt: codeintel schema | python3 plugin/release/prompts.py"""

import json
import sys
from pathlib import Path
from typing import Any

PROMPTS = Path(__file__).resolve().parents[1] / "prompts"

# Later hosts take a tool's native schema from the first JSON object after this.
MARKER = "Input schema for tool_args:"


def prompt_path(tool: dict[str, Any]) -> Path:
    return PROMPTS / f"agent.system.tool.{tool['name']}.md"


def with_schema(tool: dict[str, Any]) -> str:
    guidance = prompt_path(tool).read_text(encoding="utf-8").partition(MARKER)[0]
    return f"{guidance}{MARKER}\n{json.dumps(tool['input_schema'], separators=(',', ':'), ensure_ascii=False)}\n"


if __name__ == "__main__":
    for declared in json.load(sys.stdin):
        prompt_path(declared).write_text(with_schema(declared), encoding="utf-8")

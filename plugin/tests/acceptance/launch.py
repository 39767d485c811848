"""Runs a real Agent Zero from the current folder, with a scripted model and without its heavy imports.

The model's side of a chat is the user's message: a JSON list of tool calls, which it makes one a step.
Each prompt that the model was shown is appended to `prompts.jsonl`.
"""

import importlib.abc
import importlib.machinery
import json
import runpy
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest.mock import MagicMock

# Speech, embeddings, browsing, mail and document parsing; tiktoken would download its vocabulary.
STOOD_IN = {
    *("sentence_transformers", "whisper", "kokoro", "soundfile", "faiss", "browser_use", "playwright", "tiktoken"),
    *("newspaper", "fitz", "pymupdf", "pytesseract", "pdf2image", "langchain_unstructured", "unstructured"),
    *("exchangelib", "duckduckgo_search", "turtle", "litellm"),
}


class StandIns(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> importlib.machinery.ModuleSpec | None:
        stood_in = name.partition(".")[0] in STOOD_IN
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if stood_in else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> Any:
        return MagicMock(__name__=spec.name, __path__=[], __spec__=spec)

    def exec_module(self, module: ModuleType) -> None:
        pass


def scripted_model(agent: Any) -> Any:
    async def unified_call(
        messages: list[Any], response_callback: Callable[[str, str], Awaitable[None]], **_: Any
    ) -> tuple[str, str]:
        shown = {"agent": agent.number, "system": messages[0].content, "last": str(messages[-1].content)}
        with Path("prompts.jsonl").open("a", encoding="utf-8") as record:
            record.write(json.dumps(shown) + "\n")
        steps = agent.loop_data.params_persistent.setdefault("script", _script(agent))
        name, args = steps.pop(0) if steps else ("response", {"text": "The script has ended."})
        reply = json.dumps({"thoughts": [f"step {agent.loop_data.iteration}"], "tool_name": name, "tool_args": args})
        await response_callback(reply, reply)
        return reply, ""

    return SimpleNamespace(unified_call=unified_call)


def _script(agent: Any) -> list[Any]:
    return list(json.loads(agent.last_user_message.content["user_message"]))


async def short_answer(*_: Any, **__: Any) -> str:
    return "Scripted chat"


def refuse_root_password(_: str) -> None:
    raise RuntimeError("this test must never change the machine's root password")


def main() -> None:
    sys.meta_path.insert(0, StandIns())
    sys.path[0] = str(Path.cwd())

    import initialize
    from agent import Agent
    from helpers import settings, tokens

    settings.set_root_password = refuse_root_password
    tokens.count_tokens = lambda text, *_: len(text) // 4
    initialize.initialize_preload = lambda: None
    Agent.get_chat_model = scripted_model
    Agent.call_utility_model = short_answer
    runpy.run_path("run_ui.py", run_name="__main__")


if __name__ == "__main__":
    main()

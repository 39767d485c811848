"""Runs a real Agent Zero from the current folder, with a scripted model and without its heavy imports.

The model's side of a chat is the user's message: a JSON list of steps. A step is a tool call, a reply in plain
text, "think" (until the checks have ended), or "native" (make stateful native calls from here on).
What the model was sent before each step is appended to `prompts.jsonl`.
"""

import asyncio
import importlib.abc
import importlib.machinery
import json
import runpy
import sys
import time
import uuid
from collections.abc import Awaitable, Callable
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

# Speech, embeddings, browsing, mail and document parsing; tiktoken would download its vocabulary.
STOOD_IN = {
    *("sentence_transformers", "whisper", "kokoro", "soundfile", "faiss", "browser_use", "playwright", "tiktoken"),
    *("newspaper", "fitz", "pymupdf", "pytesseract", "pdf2image", "langchain_unstructured", "unstructured"),
    *("exchangelib", "duckduckgo_search", "turtle", "litellm", "liteparse"),
}

Stream = Callable[[str, str], Awaitable[None]]


class StandIns(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> importlib.machinery.ModuleSpec | None:
        stood_in = name.partition(".")[0] in STOOD_IN
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if stood_in else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> Any:
        return MagicMock(__name__=spec.name, __path__=[], __spec__=spec)

    def exec_module(self, module: ModuleType) -> None:
        pass


def wait_for_checks(agent: Any) -> None:
    """A loaded machine may not finish them within completion_wait_ms."""
    sessions = [each for each in sys.modules["_code_intelligence"].runtime.sessions() if each.agent is agent]
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline and any(each.review().get("workspace", {}).get("pending") for each in sessions):
        time.sleep(0.3)


class ScriptedModel:
    model_name = "scripted"

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        # A turn that is sent back starts the host's loop again, so the script's place is kept with the message.
        self.script = vars(agent.last_user_message) if agent.last_user_message else {}

    async def _next_step(self, messages: list[Any], news: str) -> Any:
        shown = {"agent": self.agent.number, "system": messages[0].content, "last": news}
        with Path("prompts.jsonl").open("a", encoding="utf-8") as record:
            record.write(json.dumps(shown) + "\n")
        steps = self.script.setdefault("steps", json.loads(self.script["content"]["user_message"]))
        while steps and steps[0] in ("native", "think"):
            if steps.pop(0) == "native":
                self.script["native"] = True
            else:
                await asyncio.to_thread(wait_for_checks, self.agent)
        return steps.pop(0) if steps else ("response", {"text": "The script has ended."})

    def _as_text(self, step: Any) -> str:
        if isinstance(step, str):
            return step
        return json.dumps({"thoughts": [uuid.uuid4().hex[:8]], "tool_name": step[0], "tool_args": step[1]})

    async def unified_call(self, messages: list[Any], response_callback: Stream, **_: Any) -> tuple[str, str]:
        """April's way to call a model."""
        reply = self._as_text(await self._next_step(messages, str(messages[-1].content)))
        await response_callback(reply, reply)
        return reply, ""

    async def unified_turn(self, messages: list[Any], response_callback: Stream, **options: Any) -> Any:
        """July's way. Once a call names its predecessor, the provider is sent the new items alone."""
        from helpers.llm_result import LLMResult

        stateful = options.get("previous_response_id")
        news = json.dumps(options["responses_input_items"]) if stateful else str(messages[-1].content)
        step = await self._next_step(messages, news)
        if not self.script.get("native"):
            reply = self._as_text(step)
            await response_callback(reply, reply)
            return LLMResult.from_chat(response=reply)
        name = uuid.uuid4().hex
        if isinstance(step, str):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
        else:
            item = {"type": "function_call", "call_id": name, "name": step[0], "arguments": json.dumps(step[1])}
        return LLMResult.from_response({"id": name, "output": [item]}, provider_model_key=self.model_name)

    def _convert_messages(self, messages: list[Any]) -> list[dict[str, Any]]:
        return [{"role": "assistant" if each.type == "ai" else "user", "content": each.content} for each in messages]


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
    Agent.get_chat_model = lambda agent: ScriptedModel(agent)
    Agent.call_utility_model = short_answer
    runpy.run_path("run_ui.py", run_name="__main__")


if __name__ == "__main__":
    main()

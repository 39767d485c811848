"""Chats and agents, with the host's order of tool steps and extension points, and a script for a model."""

import importlib
import uuid
from datetime import UTC, datetime
from types import SimpleNamespace
from typing import Any, ClassVar

from helpers import extension, modules, plugins, secrets
from helpers.tool import Response, Tool


class AgentContext:
    chats: ClassVar[dict[str, "AgentContext"]] = {}

    def __init__(self, project: str | None = None, profile: str = "agent0") -> None:
        self.id = uuid.uuid4().hex[:8]
        self.project = project
        self.shown: list[dict[str, Any]] = []
        self.log = SimpleNamespace(log=lambda **item: self.shown.append(item))
        self.data: dict[str, Any] = {}
        self.get_data, self.set_data = self.data.get, self.data.__setitem__
        self.last_message = datetime.now(UTC)
        self.agent0 = Agent(0, profile, self)
        self.chats[self.id] = self

    @staticmethod
    def get(id: str) -> "AgentContext | None":
        return AgentContext.chats.get(id)

    @staticmethod
    def all() -> list["AgentContext"]:
        return list(AgentContext.chats.values())

    @staticmethod
    @extension.extensible
    def remove(id: str) -> None:
        del AgentContext.chats[id]

    @extension.extensible
    def reset(self) -> None:
        self.agent0 = Agent(0, self.agent0.config.profile, self)


class Agent:
    DATA_NAME_SUBORDINATE = "_subordinate"

    def __init__(self, number: int, profile: str, context: AgentContext) -> None:
        self.number = number
        self.config = SimpleNamespace(profile=profile)
        self.context = context
        self.data: dict[str, Any] = {}
        self.history: list[dict[str, Any]] = []
        self.loop_data = SimpleNamespace(current_tool=None, extras_temporary={})
        self.script: list[Any] = []
        self.prompts: list[str] = []
        self._unsent: list[str] = []

    def get_data(self, field: str) -> Any:
        return self.data.get(field)

    def hist_add_tool_result(self, tool_name: str, tool_result: str, **kwargs: Any) -> None:
        self.history.append({"tool_name": tool_name, "tool_result": tool_result, **kwargs})
        self._unsent.append(kwargs.get("_responses_output_item", {}).get("output", tool_result))

    def delegate(self, profile: str) -> "Agent":
        subordinate = self.data[self.DATA_NAME_SUBORDINATE] = Agent(self.number + 1, profile, self.context)
        return subordinate

    def start_turn(self) -> None:
        extension.run(extension.call_extensions_async("_functions/agent/Agent/monologue/start", self, data={}))
        self.start_loop()

    def start_loop(self) -> None:
        """The host does this again within a turn, when the user's message arrives between two steps."""
        extension.run(extension.call_extensions_async("monologue_start", self, loop_data=self.loop_data))

    async def _prompt(self) -> str:
        """What is new to the model. July's stateful native calls send it the history's items, and no extras."""
        self.loop_data.extras_temporary = {}
        await extension.call_extensions_async("message_loop_prompts_before", self, loop_data=self.loop_data)
        news, self._unsent = self._unsent, []
        await extension.call_extensions_async("message_loop_prompts_after", self, loop_data=self.loop_data)
        extras = [] if plugins.is_july() else self.loop_data.extras_temporary.values()
        self.prompts.append("\n".join([*news, *extras]))
        return self.prompts[-1]

    def next_prompt(self) -> str:
        return str(extension.run(self._prompt()))

    @extension.extensible
    async def monologue(self) -> str:
        await extension.call_extensions_async("monologue_start", self, loop_data=self.loop_data)
        while True:
            await self._prompt()
            step = self.script.pop(0)
            if callable(step):
                step()
            elif isinstance(step, str):
                assert plugins.is_july(), "April takes no reply in plain text"
                return step
            elif (response := await self.process_tool(*step)).break_loop:
                return response.message

    def run(self, *steps: Any) -> str:
        """One turn. A step is a tool's name and arguments, a reply in plain text, or something to do meanwhile."""
        self.script, self.prompts = list(steps), []
        return str(extension.run(self.monologue()))

    def use(self, name: str, /, **args: Any) -> Response:
        return extension.run(self.process_tool(name, args))

    async def process_tool(self, raw_name: str, args: dict[str, Any]) -> Response:
        name, _, method = raw_name.partition(":")
        if method and plugins.is_july():
            method, args = "", {"action": method, **args}
        tool = self.loop_data.current_tool = _tool_class(name)(self, name, method or None, args)
        await extension.call_extensions_async("tool_execute_before", self, tool_args=args, tool_name=name)
        response: Response = await tool.execute(**args)
        response.message = secrets.get_secrets_manager(self.context).mask_values(response.message)
        await extension.call_extensions_async("tool_execute_after", self, response=response, tool_name=name)
        if plugins.is_july():
            response.additional = {"_responses_output_item": {"output": response.message}}
        await tool.after_execution(response)
        self.loop_data.current_tool = None
        return response


class Answer(Tool):
    async def execute(self, **kwargs: Any) -> Response:
        return Response(kwargs["text"], break_loop=True)

    async def after_execution(self, response: Response, **kwargs: Any) -> None:
        """Like the host's response tool, it writes no history."""


class TextEditor(Tool):
    async def execute(self, **kwargs: Any) -> Response:
        action = self.method or kwargs["action"]
        if action == "read":
            return Response("read", break_loop=False)
        data = {"path": kwargs["path"]}
        await extension.call_extensions_async(f"text_editor_{action}_before", self.agent, data=data)
        if kwargs.get("destination", "local") == "local":
            with open(kwargs["path"], "w", encoding="utf-8") as file:
                file.write(kwargs["content"])
        await extension.call_extensions_async(f"text_editor_{action}_after", self.agent, data=data)
        return Response("written", break_loop=False)


def _tool_class(name: str) -> Any:
    if name == "parallel":
        return importlib.import_module("helpers.parallel_tools").Parallel
    built_in = {"response": Answer, "text_editor": TextEditor}
    return built_in.get(name) or modules.load_class(plugins.folder() / "tools" / f"{name}.py", Tool)

from dataclasses import dataclass
from typing import Any


@dataclass
class Response:
    message: str
    break_loop: bool
    additional: dict[str, Any] | None = None


class LogItem(dict[str, Any]):
    @property
    def content(self) -> str:
        return str(self.get("content", ""))


@dataclass
class Tool:
    agent: Any
    name: str
    method: str | None
    args: dict[str, Any]

    def __post_init__(self) -> None:
        self.log: LogItem | None = LogItem(type="tool")

    async def execute(self, **kwargs: Any) -> Response:
        raise NotImplementedError

    async def after_execution(self, response: Response, **kwargs: Any) -> None:
        self.agent.hist_add_tool_result(self.name, response.message, **(response.additional or {}))
        if self.log is not None:
            self.log.update(content=response.message)
            self.agent.context.shown.append(self.log)

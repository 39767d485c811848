from dataclasses import dataclass
from typing import Any


@dataclass
class Response:
    message: str
    break_loop: bool
    additional: dict[str, Any] | None = None


@dataclass
class Tool:
    agent: Any
    name: str
    method: str | None
    args: dict[str, Any]

    async def execute(self, **kwargs: Any) -> Response:
        raise NotImplementedError

    async def after_execution(self, response: Response, **kwargs: Any) -> None:
        self.agent.hist_add_tool_result(self.name, response.message, **(response.additional or {}))

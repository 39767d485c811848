"""The base of the files in tools/. Import the module, not the class: the host loads the last subclass it sees."""

from typing import Any

from helpers.tool import Response, Tool

from . import calls


class SidecarTool(Tool):
    tool_name: str

    async def execute(self, /, **kwargs: Any) -> Response:
        message = await calls.for_model(self.agent, self.tool_name, self.method, kwargs)
        return Response(message=message, break_loop=False)

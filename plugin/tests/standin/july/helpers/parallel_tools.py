"""Like the host, this runs each call in a throwaway chat, and each subordinate in a child chat that stays."""

import asyncio
from typing import Any

from agent import AgentContext
from helpers import extension
from helpers.tool import Response, Tool


class Parallel(Tool):
    async def execute(self, **kwargs: Any) -> Response:
        self.log = None
        jobs = [asyncio.to_thread(extension.run, self._job(*call)) for call in kwargs["tool_calls"]]
        return Response("\n".join(await asyncio.gather(*jobs)), break_loop=False)

    async def _job(self, name: str, args: dict[str, Any]) -> str:
        parent = self.agent.context
        # The job has the chat's profile, whichever agent asked for it.
        worker = AgentContext(parent.project, args.get("profile", parent.agent0.config.profile))
        worker.set_data("_parallel_parent_context_id", parent.id)
        worker.set_data("_parallel_worker_kind", "subordinate" if name == "call_subordinate" else "tool")
        if name == "call_subordinate":
            worker.agent0.script = list(args["steps"])
            return str(await worker.agent0.monologue())
        try:
            return (await worker.agent0.process_tool(name, args)).message
        finally:
            worker.reset()
            AgentContext.remove(worker.id)

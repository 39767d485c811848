from typing import Any

from agent import AgentContext


class ApiHandler:
    def use_context(self, ctxid: str, create_if_not_exists: bool = True) -> Any:
        chat = AgentContext.get(ctxid)
        if chat is None and (create_if_not_exists or not ctxid):
            return AgentContext()
        if chat is None:
            raise LookupError(f"Context {ctxid} not found")
        return chat

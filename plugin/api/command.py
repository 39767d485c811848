from typing import Any

from helpers.api import ApiHandler
from usr.plugins.code_intelligence.plugin.shim import panel


class Command(ApiHandler):
    async def process(self, input: Any, request: Any) -> Any:
        return await panel.command(input, lambda chat_id: self.use_context(chat_id, create_if_not_exists=False))

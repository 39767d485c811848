"""The bases of the files in extensions/python. An exception in a hook would reach the host's caller."""

from collections.abc import Awaitable, Callable
from typing import Any

from helpers.extension import Extension

from . import host


class AsyncHook(Extension):
    handler: Callable[..., Awaitable[None]]

    async def execute(self, **kwargs: Any) -> None:
        try:
            await type(self).handler(self.agent, **kwargs)
        except Exception as error:
            host.log(f"{type(self).__name__} failed: {error!r}")


class SyncHook(Extension):
    handler: Callable[..., None]

    def execute(self, **kwargs: Any) -> None:
        try:
            type(self).handler(self.agent, **kwargs)
        except Exception as error:
            host.log(f"{type(self).__name__} failed: {error!r}")

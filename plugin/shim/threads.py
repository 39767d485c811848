"""Runs blocking work away from the event loop that all chats share."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def background(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Starts work on a thread of its own: a two-minute debugger wait must not occupy the host's small pool."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    context = contextvars.copy_context()

    def run() -> None:
        try:
            future.set_result(context.run(work, *args, **kwargs))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="code-intelligence", daemon=True).start()
    return future


async def off_loop(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.wrap_future(background(work, *args, **kwargs))

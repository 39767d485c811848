import asyncio
import functools
import inspect
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from helpers import modules


class Extension:
    def __init__(self, agent: Any) -> None:
        self.agent = agent


def run(work: Coroutine[Any, Any, Any]) -> Any:
    """Runs on another thread with its own loop, as the host's chats and API handlers do."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def _extensions(point: str, agent: Any) -> list[Any]:
    from helpers import plugins

    folder = plugins.folder() / "extensions" / "python" / point
    files = sorted(folder.glob("*.py")) if plugins.get_enabled_plugins(agent) else []
    return [modules.load_class(file, Extension)(agent) for file in files]


async def call_extensions_async(point: str, agent: Any = None, **kwargs: Any) -> None:
    fired.append((point, kwargs))
    for item in _extensions(point, agent):
        await item.execute(**kwargs)


def extensible(function: Callable[..., Any]) -> Callable[..., Any]:
    folder = f"_functions.{function.__module__}.{function.__qualname__}".replace(".", "/")
    point = f"{folder}/start"

    @functools.wraps(function)
    async def extended_method(agent: Any) -> Any:
        data = {"args": (agent,), "kwargs": {}, "result": None, "exception": None}
        await call_extensions_async(point, agent, data=data)
        try:
            data["result"] = await function(agent)
        except Exception as error:
            data["exception"] = error
        await call_extensions_async(f"{folder}/end", agent, data=data)
        if data["exception"]:
            raise data["exception"]
        return data["result"]

    @functools.wraps(function)
    def extended(*args: Any, **kwargs: Any) -> Any:
        for item in _extensions(point, None):
            if inspect.isawaitable(item.execute(data={"args": args, "kwargs": kwargs})):
                raise TypeError(f"{point} is synchronous")
        return function(*args, **kwargs)

    return extended_method if inspect.iscoroutinefunction(function) else extended


fired: list[tuple[str, dict[str, Any]]] = []

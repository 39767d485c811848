"""The entry point, which pydevd finds by its name in every debugged process."""

from __future__ import annotations

import os
import socket
import sys
from typing import Any

from _pydevd_bundle.pydevd_extension_api import DebuggerEventHandler


def send_at_once() -> None:
    """pydevd writes a header and its body apart, and TCP then holds the body back for 40 ms."""
    from _pydevd_bundle.pydevd_comm import WriterThread

    create = WriterThread.__init__

    def create_prompt(self: Any, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        create(self, sock, *args, **kwargs)

    WriterThread.__init__ = create_prompt


def loading_debugger() -> Any:
    """pydevd's own module, which is the main one in a child process."""
    return sys.modules.get("pydevd") or sys.modules["__main__"]


class Codeintel(DebuggerEventHandler):  # type: ignore[misc]
    def on_debugger_modules_loaded(self, **_: Any) -> None:
        from _pydevd_bundle import pydevd_dont_trace_files as untraced

        from . import codeintel_conditions, codeintel_failures, codeintel_imports, codeintel_variables

        for name in os.listdir(os.path.dirname(__file__)):
            untraced.DONT_TRACE[name] = untraced.PYDEV_FILE
        send_at_once()
        codeintel_variables.install()
        codeintel_failures.install()
        codeintel_imports.install()
        codeintel_conditions.install(loading_debugger().PyDB)
        if value := os.environ.pop("CODEINTEL_PYTHONDONTWRITEBYTECODE", ""):
            os.environ["PYTHONDONTWRITEBYTECODE"] = value
            sys.dont_write_bytecode = True

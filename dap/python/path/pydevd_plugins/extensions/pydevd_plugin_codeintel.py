"""The entry point, which pydevd finds by its name in every debugged process."""

from __future__ import annotations

import os
import sys
from typing import Any

from _pydevd_bundle.pydevd_extension_api import DebuggerEventHandler


class Codeintel(DebuggerEventHandler):  # type: ignore[misc]
    def on_debugger_modules_loaded(self, **_: Any) -> None:
        from _pydevd_bundle import pydevd_dont_trace_files as untraced

        from . import codeintel_failures, codeintel_variables

        for name in os.listdir(os.path.dirname(__file__)):
            untraced.DONT_TRACE[name] = untraced.PYDEV_FILE
        codeintel_variables.install()
        codeintel_failures.install()
        if value := os.environ.pop("CODEINTEL_PYTHONDONTWRITEBYTECODE", ""):
            os.environ["PYTHONDONTWRITEBYTECODE"] = value
            sys.dont_write_bytecode = True

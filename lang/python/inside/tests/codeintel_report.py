"""Reads the settings of a run, and appends to its report."""

from __future__ import annotations

import functools
import importlib
import os
import sys
import types

# Bound now, since tests replace these.
from json import dumps, load
from os import close, write
from os import open as open_file
from typing import Any

LONGEST_MESSAGE = 4000
MOST_LOCALS = 20
MOST_FRAMES = 50

with open(os.environ["CODEINTEL_TESTS"], encoding="utf-8") as file:
    SETTINGS: dict[str, Any] = load(file)
ONLY: list[dict[str, Any]] = SETTINGS["only"] or []


def emit(event: str, **fields: object) -> None:
    """One write, so that the lines of several processes do not mix."""
    descriptor = open_file(SETTINGS["events"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        write(descriptor, (dumps({"event": event, **fields}) + "\n").encode())
    finally:
        close(descriptor)


@functools.lru_cache(maxsize=None)
def own_path(filename: str) -> str:
    """The real path of one of the project's own files, or ""."""
    if filename.startswith("<") or "/site-packages/" in filename:
        return ""
    path = os.path.realpath(filename)
    return path if path.startswith(SETTINGS["top"] + os.sep) and os.path.isfile(path) else ""


@functools.lru_cache(maxsize=None)
def values() -> Any:
    """The debugger's module for describing values."""
    package = types.ModuleType("codeintel_debugger")
    package.__path__ = [os.path.dirname(__file__)]
    sys.modules[package.__name__] = package
    return importlib.import_module("codeintel_debugger.codeintel_values")


def frame_of(code: types.CodeType, line: int, variables: dict[str, object]) -> dict[str, object]:
    # pytest keeps the parts of an assertion under names that are no identifiers.
    names = [name for name in variables if type(name) is str and name.isidentifier() and not name.startswith("__")]
    shown = [{"name": name, "value": values().describe(variables[name])} for name in names[:MOST_LOCALS]]
    return {"path": own_path(code.co_filename), "line": line or 0, "function": code.co_name, "locals": shown}


def message_of(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    message = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return message if len(message) <= LONGEST_MESSAGE else message[:LONGEST_MESSAGE] + "..."


def thrown(error: BaseException) -> dict[str, object]:
    """An exception with the project's frames, innermost first. That one has its locals."""
    entries, entry = [], error.__traceback__
    while entry is not None:
        if own_path(entry.tb_frame.f_code.co_filename):
            entries.append(entry)
        entry = entry.tb_next
    frames: list[dict[str, object]] = []
    if isinstance(error, SyntaxError) and own_path(error.filename or "<>"):
        frames.append({"path": own_path(error.filename or ""), "line": error.lineno or 0})
    for entry in reversed(entries[-MOST_FRAMES:]):
        frame = entry.tb_frame
        has_locals = not frames and frame.f_locals is not frame.f_globals
        frames.append(frame_of(frame.f_code, entry.tb_lineno, locals_of(frame) if has_locals else {}))
    return {"message": message_of(error), "frames": frames}


def locals_of(frame: types.FrameType) -> dict[str, object]:
    """Leaves out a test's own TestCase, which is mostly the runner's state."""
    unittest = sys.modules.get("unittest")
    return {name: item for name, item in frame.f_locals.items() if not (unittest and issubclass(type(item), unittest.TestCase))}

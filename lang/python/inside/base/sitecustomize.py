"""Makes a copy of an earlier revision import its own code, where an editable install leads to the working tree."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from typing import Any

REAL = os.environ["CODEINTEL_BASE_OF"]
COPY = os.environ["CODEINTEL_BASE"]


def moved(path: str) -> str:
    """Where the copy has a path. Installed dependencies, to which the copy only links, stay where they are."""
    real = os.path.realpath(path)
    if not (real + os.sep).startswith(REAL + os.sep) or (real + os.sep).startswith(COPY + os.sep):
        return path
    inside = COPY + real[len(REAL) :]
    return path if os.path.realpath(inside) == real else inside


class Redirector:
    """Asks the other finders, and moves what they find in the working tree."""

    def __init__(self) -> None:
        self.asking: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if name in self.asking:  # another finder delegates too
            return None
        self.asking.add(name)
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        finally:
            self.asking.discard(name)
        if spec is None:
            return None
        folders = list(spec.submodule_search_locations or [])
        if not spec.has_location or spec.origin is None:
            if any(moved(folder) != folder for folder in folders):
                spec.submodule_search_locations = [moved(folder) for folder in folders]
            return spec
        origin = moved(spec.origin)
        if origin == spec.origin:
            return spec
        if not os.path.exists(origin):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return importlib.util.spec_from_file_location(name, origin)


def run_next() -> None:
    """Runs the sitecustomize that this one hides."""
    here = os.path.dirname(os.path.abspath(__file__))
    later = sys.path[sys.path.index(here) + 1 :] if here in sys.path else []
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", later)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


sys.path[:] = [moved(entry) for entry in sys.path]
sys.meta_path.insert(0, Redirector())
run_next()

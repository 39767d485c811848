"""Lets the program import what it would import without the debugger.

The debugger has loaded many standard modules, and Python would hand out those in place
of the project's own of the same name, such as a queue.py beside the script. So just before
the program starts, each such module is set aside. An import then searches the path as
usual, and gets the module back if that is where the search leads.
"""

from __future__ import annotations

import contextlib
import importlib.machinery
import os
import sys
from typing import Any

from _pydevd_bundle import pydevd_runpy

# How many of a folder's folders are looked into.
MOST_FOLDERS = 100


def loaded_by_debugger() -> set[str]:
    """Modules are listed in the order in which they finished loading, and site is the interpreter's last."""
    names = list(sys.modules)
    later = names[names.index("site") + 1 :] if "site" in names else names
    return {name for name in later if "." not in name and name != "__main__" and name not in sys.builtin_module_names}


def entries_of(folder: str) -> list[str]:
    with contextlib.suppress(OSError):
        return os.listdir(folder)
    return []


def project_names() -> set[str]:
    """What could be imported from the project's part of the path, or from a folder that programs often add to it."""
    here = os.getcwd()
    inner = [os.path.join(here, name) for name in sorted(entries_of(here)) if "." not in name][:MOST_FOLDERS]
    folders = [folder for folder in inner if not os.path.exists(os.path.join(folder, "__init__.py"))]
    folders += [here, sys.path[0], *os.environ.get("PYTHONPATH", "").split(os.pathsep)[:-1]]
    return {name.partition(".")[0] for folder in folders for name in entries_of(folder or here)}


class SetAside:
    """Finds and loads the modules that were set aside."""

    def __init__(self, names: set[str]) -> None:
        held = [name for name in sys.modules if name.partition(".")[0] in names]
        self.modules = {name: sys.modules.pop(name) for name in held}
        self.specs = {name: getattr(module, "__spec__", None) for name, module in self.modules.items()}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.modules:
            return None
        found: Any = importlib.machinery.PathFinder.find_spec(name, path)
        if found is None or found.origin != getattr(self.specs[name], "origin", None):
            return None
        found.loader = self
        return found

    def create_module(self, spec: Any) -> Any:
        return self.modules.pop(spec.name)

    def exec_module(self, module: Any) -> None:
        module.__spec__ = self.specs[module.__spec__.name]


def install() -> None:
    search_path = os.environ.pop("CODEINTEL_SEARCH_PATH", "").split(os.pathsep)
    originals = {name: getattr(pydevd_runpy, name) for name in ("_get_code_from_file", "_get_module_details")}

    def preparing(load: Any) -> Any:
        def prepare_and_load(*args: Any, **kwargs: Any) -> Any:
            vars(pydevd_runpy).update(originals)
            if search_path != [""]:  # only the first process has changed its order
                programs_folder = [] if getattr(sys.flags, "safe_path", False) else [sys.path[0] or os.getcwd()]
                sys.path[:] = programs_folder + search_path
            names = loaded_by_debugger() & project_names()
            if names:
                sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), SetAside(names))
            return load(*args, **kwargs)

        return prepare_and_load

    for name, load in originals.items():
        setattr(pydevd_runpy, name, preparing(load))

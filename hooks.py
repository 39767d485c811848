"""Agent Zero's lifecycle hooks. The host caches this file, so the work is imported afresh each time."""

import importlib
import sys
from types import ModuleType
from typing import Any

_PACKAGE = "usr.plugins.code_intelligence"


def _lifecycle() -> ModuleType:
    return importlib.import_module(f"{_PACKAGE}.plugin.shim.lifecycle")


def install(**_: Any) -> None:
    # A Git update unloads nothing, and the code that was just pulled must do the installing.
    for name in list(sys.modules):
        if name == _PACKAGE or name.startswith(f"{_PACKAGE}."):
            sys.modules.pop(name, None)
    importlib.invalidate_caches()
    _lifecycle().install()


def pre_update(**_: Any) -> None:
    _lifecycle().pre_update()


def uninstall(**_: Any) -> None:
    _lifecycle().uninstall()

"""The host runs plugin files afresh, outside sys.modules, and takes the last subclass by name."""

import runpy
import sys
from pathlib import Path
from typing import Any


def load_class(path: Path, base: type) -> Any:
    members = sorted(runpy.run_path(str(path)).items())
    return [item for _, item in members if isinstance(item, type) and issubclass(item, base) and item is not base][-1]


def purge_namespace(namespace: str) -> None:
    for name in [name for name in list(sys.modules) if f"{name}.".startswith(f"{namespace}.")]:
        del sys.modules[name]

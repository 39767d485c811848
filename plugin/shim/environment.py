"""The environments of the sidecar and of the programs that it starts for a chat."""

import os
import re
import sys
from pathlib import Path

from . import folders

USER_PYTHON = Path("/opt/venv/bin/python")

_FRAMEWORK_VARIABLES = ("VIRTUAL_ENV", "VIRTUAL_ENV_PROMPT", "CONDA_PREFIX", "PYTHONHOME", "PYTHONPATH")
# The host loads its model keys and log-ins into its own environment.
_CREDENTIAL = re.compile(r"API_?KEY|PASSWORD|SECRET|TOKEN|CREDENTIAL|^AUTH_|^A0_", re.IGNORECASE)


def _framework_bin() -> Path | None:
    isolated = sys.prefix != sys.base_prefix or Path(sys.prefix, "conda-meta").is_dir()
    return Path(sys.prefix, "bin").resolve() if isolated else None


def _without_framework() -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if name not in _FRAMEWORK_VARIABLES}
    framework = _framework_bin()
    entries = env.get("PATH", os.defpath).split(os.pathsep)
    env["PATH"] = os.pathsep.join(entry for entry in entries if entry and Path(entry).resolve() != framework)
    return env


def for_projects() -> dict[str, str]:
    """What servers and debugged programs get: nothing that leads to the framework's Python or its keys."""
    return {name: value for name, value in _without_framework().items() if not _CREDENTIAL.search(name)}


def for_sidecar() -> dict[str, str]:
    """Keeps the user's mirrors and log-ins for downloads, which need some pip on PATH."""
    env = _without_framework()
    env["PATH"] = os.pathsep.join([env["PATH"], str(USER_PYTHON.parent), str(Path(sys.executable).parent)])
    env["CODEINTEL_HOME"] = str(folders.state())
    return env

"""The sidecar's executable. A new one replaces the old only after it has been seen to run."""

import filecmp
import hashlib
import os
import subprocess
import tempfile
import uuid
from pathlib import Path

from . import environment, folders, golang
from .refusal import Refusal


def _installed() -> Path:
    return folders.state() / "bin" / "codeintel"


def _bundled() -> Path:
    return folders.PLUGIN / "bin" / f"codeintel-{golang.this_platform()}"


def _outdated_marker() -> Path:
    return folders.state() / "bin" / "outdated"


def is_outdated() -> bool:
    """Whether the last refresh failed, so that the executable is older than the plugin's code."""
    return _outdated_marker().exists()


def differs_from_bundled() -> bool:
    """Whether the plugin brings an executable other than the installed one."""
    return _bundled().is_file() and not filecmp.cmp(_bundled(), _installed(), shallow=False)


def spare() -> Path:
    """Where a copy runs from when the state folder is on a mount that executes nothing."""
    name = hashlib.sha256(os.fsencode(folders.PLUGIN)).hexdigest()[:16]
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", folders.NAME, name)


def runnable() -> Path:
    """The executable. It downloads and builds nothing."""
    if not _installed().is_file():
        if not _bundled().is_file():
            raise Refusal("not_installed", "the sidecar has not been built; use Repair in Setup")
        _adopt(_bundled())
    if os.access(_installed(), os.X_OK):
        return _installed()
    if not spare().is_file():
        folders.write_private(spare(), _installed().read_bytes(), 0o700)
    return spare()


def prepare(progress: golang.Progress) -> None:
    """Installs the executable that belongs to the plugin's present code."""
    folders.write_private(_outdated_marker(), b"")
    if _bundled().is_file():
        _adopt(_bundled())
    elif (folders.PLUGIN / "go.mod").is_file():
        with tempfile.TemporaryDirectory(prefix="codeintel-") as scratch:
            golang.build(Path(scratch, "codeintel"), progress)
            _adopt(Path(scratch, "codeintel"))
    else:
        raise Refusal("unsupported", f"this ZIP has no sidecar for {golang.this_platform()}; install from Git instead")


def _adopt(source: Path) -> None:
    content = source.read_bytes()
    candidate = folders.make_state() / "bin" / uuid.uuid4().hex  # a chat may adopt it while the install does
    folders.write_private(candidate, content, 0o700)
    trial = candidate if os.access(candidate, os.X_OK) else spare().with_name(candidate.name)
    try:
        if trial != candidate:
            folders.write_private(trial, content, 0o700)
        if run(trial, "version", seconds=60).returncode:
            raise Refusal("sidecar_failed", "the new sidecar does not run on this machine; install the plugin again")
        candidate.replace(_installed())
        spare().unlink(missing_ok=True)
        _outdated_marker().unlink(missing_ok=True)
    finally:
        candidate.unlink(missing_ok=True)
        trial.unlink(missing_ok=True)


def run(executable: Path, *arguments: str, seconds: float) -> subprocess.CompletedProcess[str]:
    """Runs a command that needs no sidecar."""
    try:
        return subprocess.run(
            [executable, *arguments],
            cwd=folders.make_state(),
            env=environment.for_sidecar(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal("sidecar_failed", f"codeintel {arguments[0]} did not run: {error}") from None

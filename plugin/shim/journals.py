"""The journals of interrupted edits. Each may hold the only copy of a user's bytes."""

import json
from pathlib import Path

from . import binary, folders
from .refusal import Json, Refusal

_SECONDS = 120
_OUTER_SYSTEMS_FILES = ("Thumbs.db", "desktop.ini")


def files() -> list[Path]:
    """What is on disk, which counts even when the sidecar cannot run or cannot read it."""
    found = (folders.state() / "recovery").glob("[!.]*")
    return sorted(path for path in found if path.name not in _OUTER_SYSTEMS_FILES)


def unresolved() -> list[Json]:
    """Recovers what needs no choice, and describes the rest."""
    if not files():
        return []
    try:
        said = binary.run(binary.runnable(), "recover", "--json", seconds=_SECONDS).stdout
        findings = json.loads(said)["journals"]
    except (Refusal, ValueError, KeyError):
        return []
    return [finding for finding in findings if finding["state"] != "active"]


def resolve(journal: str, choice: str) -> None:
    done = binary.run(binary.runnable(), "recover", f"--{choice}", journal, seconds=_SECONDS)
    if done.returncode not in (0, 1):  # 1: other journals are left
        raise Refusal("recovery_required", done.stderr.strip() or done.stdout.strip())

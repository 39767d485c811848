"""What the panel remembers for each root and agent profile, in `profiles.json`. It holds no grants."""

import json
import threading
from typing import Any

from . import folders
from .refusal import Json

_VERSION = 1
_lock = threading.Lock()


def _read() -> Json:
    try:
        stored = json.loads((folders.state() / "profiles.json").read_bytes())
    except (OSError, ValueError):
        return {}
    if isinstance(stored, dict) and stored.get("version") == _VERSION and isinstance(stored.get("roots"), dict):
        return dict(stored["roots"])
    return {}


def of_root(root: str) -> dict[str, Json]:
    """Profile name to its notes: `refused` (grant kinds) and `debug_any_program`."""
    return dict(_read().get(root, {}))


def note(root: str, profile: str, **notes: Any) -> None:
    with _lock:
        roots = _read()
        known = roots.setdefault(root, {})
        merged = {**known.get(profile, {}), **notes}
        if known.get(profile) != merged:
            known[profile] = merged
            content = json.dumps({"version": _VERSION, "roots": roots}, indent=1)
            folders.write_private(folders.make_state() / "profiles.json", content.encode())


def note_refusal(root: str, profile: str, kind: str) -> None:
    refused = of_root(root).get(profile, {}).get("refused", [])
    note(root, profile, refused=sorted({*refused, kind}))

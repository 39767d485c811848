"""What the panel remembers for each root and agent profile, in `profiles.json`. It holds no grants."""

import json
import threading
from typing import Any

from . import folders
from .refusal import Json, Refusal

_VERSION = 1
_lock = threading.Lock()


def _read() -> Json:
    """The notes by root. A damaged file holds none; one of another version is refused, so never overwritten."""
    path = folders.state() / "profiles.json"
    try:
        stored = json.loads(path.read_bytes())
        version, roots = stored["version"], stored.get("roots")
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    if version != _VERSION:
        raise Refusal(
            "invalid_config", f"{path} has format {version}, not {_VERSION}; update the plugin, or remove the file"
        )
    return roots if isinstance(roots, dict) else {}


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

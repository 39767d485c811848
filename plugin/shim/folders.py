"""Where the plugin and its state live.

The host reloads every user plugin when a file such as `hooks.py` or `extensions/a/b.py` changes at
any depth below `usr/plugins`. Unpacked tools and trial copies of projects hold such files, so the
state lies beside that folder and `.runtime` is a link to it.
"""

import errno
import os
import re
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from .refusal import Refusal

NAME = "code_intelligence"
PLUGIN = Path(__file__).absolute().parents[2]

_LINK = PLUGIN / ".runtime"
_STATE = PLUGIN.parents[1] / f".{NAME}"
# Chats go on between the uninstall hook and the folder's deletion, and must not bring the state back.
UNINSTALLED = PLUGIN / ".uninstalled"

# The host looks for these beside plugin.yaml. A checkout keeps them in plugin/.
HOST_ENTRIES = ("api", "default_config.yaml", "extensions", "prompts", "tools")


def version() -> str:
    found = re.search(r"^version:\s*(\S+)", (PLUGIN / "plugin.yaml").read_text(encoding="utf-8"), re.MULTILINE)
    return found[1] if found else ""


def state() -> Path:
    """The sidecar's CODEINTEL_HOME. It may not exist yet."""
    return _LINK.resolve() if _LINK.is_dir() else _STATE


def has_state() -> bool:
    return os.path.lexists(_LINK)


def make_state() -> Path:
    if UNINSTALLED.exists():
        raise Refusal("disabled", "Code Intelligence has been uninstalled; install it again")
    if not has_state():
        # A plugin folder deleted by hand left this. Its grants end with it; its journals hold users' bytes.
        for entry in _STATE.glob("*"):
            if entry.name != "recovery":
                remove(entry)
        target = os.path.relpath(_STATE.resolve(), PLUGIN.resolve())
        try:
            _LINK.symlink_to(target, target_is_directory=True)
        except FileExistsError:
            pass
        except OSError:
            _LINK.write_text(f"{target}\n", encoding="utf-8")
    state().mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(OSError):  # users open up the host's whole volume; some mounts keep no modes
        state().chmod(0o700)
    return state()


def link_host_entries() -> None:
    """Puts a checkout's host entries in place. A release ZIP has them there already."""
    for name in HOST_ENTRIES:
        source, place = PLUGIN / "plugin" / name, PLUGIN / name
        if not source.exists() or (place.is_symlink() and place.resolve() == source.resolve()):
            continue
        remove(place)
        try:
            place.symlink_to(Path("plugin", name), target_is_directory=source.is_dir())
        except OSError:
            if source.is_dir():
                shutil.copytree(source, place, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copyfile(source, place)


def write_private(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Replaces path so that a reader sees the old bytes or the new ones."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            os.fchmod(descriptor, mode)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def remove(path: Path) -> None:
    """Removes a file, link or tree. On a mounted folder the outer system may add files meanwhile."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    for attempts_left in reversed(range(5)):
        try:
            shutil.rmtree(path)
        except OSError as error:
            if not path.exists():
                return
            if error.errno not in (errno.ENOTEMPTY, errno.ENOENT) or not attempts_left:
                raise
            time.sleep(0.2)
        else:
            return

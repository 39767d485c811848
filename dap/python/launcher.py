"""debugpy's launcher, changed so that it reports the program's exit even though a
child that lives on still holds the program's output open, and starts debugpy our way."""

from __future__ import annotations

import os
import select
import sys
import time
from typing import Any

QUIET_SECONDS = 0.5
LONGEST_DRAIN_SECONDS = 5.0
ENTRY = os.path.join(os.path.dirname(__file__), "path", "pydevd_plugins", "extensions", "codeintel_entry.py")


def drain_output() -> None:
    deadline = time.monotonic() + LONGEST_DRAIN_SECONDS
    for stream in output.CaptureOutput.instances.values():
        while True:
            unread = select.select([stream._fd], [], [], 0)[0] if stream._fd is not None else []
            stream._worker_thread.join(QUIET_SECONDS)
            if not unread or not stream._worker_thread.is_alive() or time.monotonic() > deadline:
                break


def spawn_through_entry(name: str, command: list[str], *args: Any) -> None:
    at = command.index("--connect") - 1
    command[at : at + 1] = [ENTRY, os.path.dirname(command[at])]
    spawn(name, command, *args)


if __name__ == "__main__":
    sys.path[0] = os.environ.pop("CODEINTEL_DEBUGPY")
    from debugpy.launcher import __main__ as launcher
    from debugpy.launcher import debuggee, output

    del sys.path[0]
    output.wait_for_remaining_output = drain_output
    spawn, debuggee.spawn = debuggee.spawn, spawn_through_entry
    launcher.main()

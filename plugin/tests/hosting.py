"""Installs the plugin into the stand-in host, which runs inside the test process."""

import contextlib
import importlib
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
STANDIN = Path(__file__).resolve().parent / "standin"
PATIENCE_SECONDS = 90
# Each mode of the stand-in is a layer over those before it.
MODES = ["april", "july", "november"]

BROKEN = 'def total(prices: list[int]) -> int:\n    return "none"\n'
SOUND = "def total(prices: list[int]) -> int:\n    return sum(prices)\n"
PROGRAM = """from cart import total


def main() -> None:
    prices = [3, 4]
    print("<b>adding</b>", flush=True)
    due = total(prices)
    print("due", due)


main()
"""


def eventually(condition: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"still waiting for: {what}"
        time.sleep(0.05)
    return outcome


@dataclass
class Processes:
    """The live processes that run from a folder or in it, and their descendants, even once those are orphans."""

    folder: Path
    known: set[tuple[int, str]] = field(default_factory=set)

    def __call__(self, containing: str = "") -> dict[int, str]:
        table = {}
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                command = (entry / "cmdline").read_bytes().replace(b"\0", b" ").decode(errors="replace")
                stat = (entry / "stat").read_text().rpartition(")")[2].split()
                identity = (int(entry.name), stat[19])  # with its start time, since numbers are reused
                if f"{self.folder}/" in f"{command} {os.readlink(entry / 'cwd')}/":
                    self.known.add(identity)
                table[identity] = (int(stat[1]), command)
        while True:
            ours = {pid: command for (pid, start), (_, command) in table.items() if (pid, start) in self.known}
            children = {identity for identity, (parent, _) in table.items() if parent in ours}
            if children <= self.known:
                return {pid: command for pid, command in ours.items() if containing in command}
            self.known |= children


class Host:
    """One stand-in host. Its attributes are the host's modules, such as `plugins` and `secrets`."""

    def __init__(self, base: Path, mode: str) -> None:
        self.base = base
        self.mode = mode
        self.processes = Processes(base)
        self.root = base / "usr" / "projects" / "shop"
        self.root.mkdir(parents=True, exist_ok=True)
        self.layers = [STANDIN / name for name in MODES[MODES.index(mode) :: -1]]
        sys.path[:0] = map(str, [base, *self.layers])
        importlib.invalidate_caches()
        self.plugins.base = base
        self.folder: Path = self.plugins.folder()
        self.chats = importlib.import_module("agent").AgentContext
        self.chat = self.chats("shop")

    def __getattr__(self, name: str) -> Any:
        return importlib.import_module(f"helpers.{name}")

    @property
    def agent(self) -> Any:
        return self.chat.agent0

    def shim(self, name: str) -> Any:
        return importlib.import_module(f"usr.plugins.code_intelligence.plugin.shim.{name}")

    def api(self, request: Any) -> dict[str, Any]:
        handler = self.modules.load_class(self.folder / "api" / "command.py", self.__getattr__("api").ApiHandler)
        return dict(self.extension.run(handler().process(request, None)))

    def panel(self, operation: str = "status", **fields: Any) -> dict[str, Any]:
        return self.api({"context_id": self.chat.id, "operation": operation, **fields})

    def grant(self, *kinds: str, enabled: bool = True) -> None:
        for kind in kinds:
            fingerprint = self.panel()["scope"]["fingerprint"]
            reply = self.panel("grant", kind=kind, fingerprint=fingerprint, enabled=enabled)
            assert reply["ok"], reply

    def configure(self, **settings: Any) -> None:
        self.plugins.configs["", ""] = settings

    def write(self, name: str, content: str, agent: Any = None) -> str:
        agent = agent or self.agent
        return str(agent.use("text_editor:write", path=str(self.root / name), content=content).message)

    def heard(self, first: str, wanted: str, agent: Any = None) -> str:
        """All that the model is told from a tool's result on, step by step, until it holds `wanted`."""
        told = [first]

        def step() -> bool:
            if wanted not in "\n".join(told):
                told.append((agent or self.agent).next_prompt())
            return wanted in "\n".join(told)

        eventually(step, f"{wanted!r} in the feedback")
        return "\n".join(told)

    def close(self) -> None:
        anchor = sys.modules.pop("_code_intelligence", None)
        if runtime := getattr(anchor, "runtime", None):
            runtime.close()
        purge = self.modules.purge_namespace
        for namespace in ("usr", "agent", "helpers"):
            purge(namespace)
        for path in [self.base, *self.layers]:
            sys.path.remove(str(path))

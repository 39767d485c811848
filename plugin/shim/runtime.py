"""The sidecar and its sessions, for the whole host process.

The host can unload this module at any time, so the running instance hangs on a module outside
`usr.plugins`. A sweep every second releases whatever the host would no longer admit, since the
host's events do not all reach us. The sidecar runs only while something uses it.
"""

import importlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, TypeVar

from . import binary, folders, host
from .refusal import Refusal
from .session import Session
from .sidecar import Sidecar
from .threads import background

T = TypeVar("T")

_SWEEP_SECONDS = 1.0
_RESTART_SECONDS = 5.0
_THIS_MODULE = sys.modules[__name__]

# A plain namespace that outlives reloads: `runtime`, `lock`, and what other modules keep there.
anchor: dict[str, Any] = vars(sys.modules.setdefault("_code_intelligence", ModuleType("_code_intelligence")))


class Runtime:
    def __init__(self) -> None:
        self._lock = threading.RLock()  # guards the fields below; held while a sidecar or a context is made
        self._sidecar: Sidecar | None = None
        self._sessions: dict[str, Session] = {}
        self._borrowers = 0
        self._failed_start: tuple[float, Refusal] | None = None
        self.closed = threading.Event()
        background(self._sweep_until_closed)

    @contextmanager
    def sidecar(self) -> Iterator[Sidecar]:
        """Lends a running sidecar, starting one if there is none or the last one died."""
        with self._lock:
            if self.closed.is_set():
                raise Refusal("no_context", "Code Intelligence is reloading; ask again")
            if self._sidecar is None or not self._sidecar.is_running():
                self._sidecar = self._start()
            sidecar = self._sidecar
            self._borrowers += 1
        try:
            yield sidecar
        finally:
            with self._lock:
                self._borrowers -= 1

    def _start(self) -> Sidecar:
        self.stop()
        if self._failed_start and time.monotonic() < self._failed_start[0]:
            raise self._failed_start[1]
        try:
            sidecar = Sidecar(binary.runnable())
            if sidecar.version != folders.version() and binary.differs_from_bundled():
                sidecar.stop()  # the plugin's files were replaced without its install hook
                binary.prepare(print)
                sidecar = Sidecar(binary.runnable())
        except Refusal as refusal:
            self._failed_start = (time.monotonic() + _RESTART_SECONDS, refusal)
            raise
        return sidecar

    def session(self, agent: host.Agent, scope: host.Scope, *, as_user: bool = False) -> Session:
        """The agent's session. With another profile's scope, one that serves only to review its grants.

        The sidecar blames a save on the context that reports it, so the user has a session of their own.
        """
        role = agent.number if scope.profile == host.profile_of(agent) else f"review/{scope.profile}"
        owner = f"{agent.context.id}/{'user' if as_user else role}"
        if not os.path.isdir(scope.root):
            raise Refusal("no_workspace", f"the workspace {scope.root} does not exist yet; open Setup to create it")
        with self.sidecar() as sidecar, self._lock:
            session = self._sessions.get(owner)
            if session is None or session.agent is not agent or session.scope != scope:
                if session is not None:
                    background(self._sessions.pop(owner).close)
                session = self._sessions[owner] = Session(sidecar, agent, scope, owner)
            session.last_used = time.monotonic()
            return session

    def sessions(self) -> list[Session]:
        with self._lock:
            return list(self._sessions.values())

    def release(self, chosen: Callable[[Session], bool]) -> None:
        doomed = [session for session in self.sessions() if chosen(session)]
        with self._lock:
            self._sessions = {owner: kept for owner, kept in self._sessions.items() if kept not in doomed}
        for session in doomed:
            session.close()

    def stop(self) -> None:
        """Ends the sidecar and all that it started. The next call starts another."""
        with self._lock:
            sidecar, self._sidecar, self._sessions = self._sidecar, None, {}
            if sidecar:
                sidecar.stop()

    def close(self) -> None:
        self.closed.set()
        self.stop()

    def _sweep_until_closed(self) -> None:
        while not self.closed.wait(_SWEEP_SECONDS):
            if sys.modules.get(__name__) is not _THIS_MODULE:
                self.close()
            self.release(lambda session: not session.still_passes())
            with self._lock:
                if not self._sessions and not self._borrowers:
                    self.stop()


def current() -> Runtime:
    """The runtime of the newest loaded code. One that older code made is closed first."""
    newest = importlib.import_module(__name__)
    if newest is not _THIS_MODULE:
        runtime: Runtime = newest.current()
        return runtime
    with anchor.setdefault("lock", threading.Lock()):
        found = anchor.get("runtime")
        if not isinstance(found, Runtime) or found.closed.is_set():
            close()
            found = anchor["runtime"] = Runtime()
        return found


def running() -> Runtime | None:
    return anchor.get("runtime")


def close() -> None:
    if runtime := anchor.pop("runtime", None):
        runtime.close()


def with_session(agent: host.Agent, scope: host.Scope, work: Callable[[Session], T], *, as_user: bool = False) -> T:
    """Runs work in the agent's session, and again in a new one if the request never reached a context."""
    session = None
    try:
        session = current().session(agent, scope, as_user=as_user)
        return work(session)
    except Refusal as refusal:
        if refusal.code != "no_context":
            raise
    current().release(lambda other: other is session)
    return work(current().session(agent, scope, as_user=as_user))

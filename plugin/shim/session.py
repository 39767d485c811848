"""One agent's context in the sidecar."""

import threading
import time
import uuid
from contextlib import suppress
from typing import Any

from . import environment, host
from .refusal import Json, Refusal
from .sidecar import BOTH, CALL_SECONDS, QUICK_SECONDS, Sidecar

_UNGRANTED_IDLE_SECONDS = 60
_IDLE_SECONDS = 2 * 3600  # longer than any server, proposal or debugger stays


class Session:
    def __init__(self, sidecar: Sidecar, agent: host.Agent, scope: host.Scope, owner: str) -> None:
        self.sidecar = sidecar
        self.agent = agent
        self.scope = scope
        self.owner = owner
        self.token = uuid.uuid4().hex
        self.tools_used: set[str] = set()
        self.last_used = time.monotonic()
        self._secrets_lock = threading.Lock()
        self._secrets: dict[str, str] = {}
        request = {
            "root": scope.root,
            "owner": owner,
            "scope": scope.label,
            "config": scope.config,
            "cwd": scope.root,
            "env": environment.for_projects(),
        }
        self._path = "/v1/contexts/" + sidecar.call("POST", "/v1/contexts", request)["id"]

    def is_the_agents(self) -> bool:
        """False for the user's own, and for one that serves only to review another profile's grants."""
        return self.owner == f"{self.agent.context.id}/{self.agent.number}"

    def review(self) -> Json:
        """What a grant would cover and, once analysis is granted, the status of `code_inspect` as `workspace`."""
        self._send_secrets()
        return dict(self.sidecar.call("GET", self._path))

    def languages(self) -> Any:
        return self.sidecar.call("GET", f"{self._path}/languages", seconds=CALL_SECONDS)  # it reads the tools' files

    def grant(self, kind: str, fingerprint: Any, *, enabled: bool) -> None:
        self.sidecar.call("PUT", f"{self._path}/grants/{kind}", {"fingerprint": fingerprint, "enabled": enabled})

    def ask(self, route: str, body: Json, seconds: float = QUICK_SECONDS) -> tuple[Json, str]:
        """Returns a result, and its text for a model."""
        self._send_secrets()
        reply = self.sidecar.call("POST", f"{self._path}/{route}", body, BOTH, seconds)
        return reply.get("result") or {}, reply.get("text", "")

    def _send_secrets(self) -> None:
        with self._secrets_lock:
            values = host.secret_values(self.agent)
            if values != self._secrets:
                self.sidecar.call("PUT", f"{self._path}/secrets", values)
                self._secrets = values

    def still_passes(self) -> bool:
        """Whether the host would admit today everything that this session has been used for."""
        try:
            return (
                self.sidecar.is_running()
                and host.is_current(self.agent)
                and host.admit(self.agent, profile=self.scope.profile) == self.scope
                and all(host.allows(self.agent, tool) for tool in tuple(self.tools_used))
                and not self._is_abandoned()
            )
        except Exception:
            return False

    def _is_abandoned(self) -> bool:
        idle = time.monotonic() - self.last_used
        if not self.tools_used:
            return idle > _UNGRANTED_IDLE_SECONDS
        return idle > _IDLE_SECONDS and self.scope.config.get("idle_seconds") != 0

    def close(self) -> None:
        with suppress(Refusal):  # a sidecar that is gone holds nothing
            self.sidecar.call("DELETE", self._path)

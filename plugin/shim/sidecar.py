"""One sidecar process and its HTTP API. The process ends when our end of its input closes, however we end."""

import http.client
import json
import select
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from . import environment, folders
from .refusal import Json, Refusal

BOTH = "application/vnd.codeintel.both+json"

_START_SECONDS = 30
_STOP_SECONDS = 5
# The sidecar bounds its own work. These only keep a frozen one from holding a chat for ever.
CALL_SECONDS = 300.0
QUICK_SECONDS = 30.0
_DOWNLOAD_SILENCE_SECONDS = 900.0


class Sidecar:
    def __init__(self, binary: Path) -> None:
        self._log = folders.make_state() / "sidecar.log"
        if self._log.exists():
            self._log.replace(self._log.with_suffix(".previous.log"))
        try:
            self._log.touch(0o600)
            with self._log.open("wb") as log:
                self._process = subprocess.Popen(
                    [binary, "sidecar", "--listen", "127.0.0.1:0", "--lease-stdin"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    cwd=folders.state(),
                    env=environment.for_sidecar(),
                )
        except OSError as error:
            raise _not_started(str(error)) from None
        try:
            greeting = self._read_greeting()
            self._address: str = urlsplit(greeting["url"]).netloc
            self._token: str = greeting["token"]
            self.version: str = greeting["version"]
        except (ValueError, KeyError, TypeError):
            self.stop()
            said = self._log.read_text(encoding="utf-8", errors="replace").strip()[-300:] or "it printed nothing"
            raise _not_started(said) from None

    def _read_greeting(self) -> Any:
        output = self._process.stdout
        assert output is not None
        waiter = select.poll()  # select() fails on the high descriptors of a busy host
        waiter.register(output, select.POLLIN)
        return json.loads(output.readline() if waiter.poll(_START_SECONDS * 1000) else b"")

    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._process.stdin.close()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()  # its guardians end its children
            self._process.wait()
        self._process.stdout.close()

    def call(
        self,
        method: str,
        path: str,
        body: Any = None,
        accept: str = "application/json",
        seconds: float = QUICK_SECONDS,
    ) -> Any:
        with self._request(method, path, body, accept, seconds) as response:
            return json.loads(response.read() or b"{}")

    def stream(self, path: str, body: Json) -> Iterator[Json]:
        with self._request("POST", path, body, "application/json", _DOWNLOAD_SILENCE_SECONDS) as response:
            yield from (json.loads(line) for line in response if line.strip())

    @contextmanager
    def _request(
        self, method: str, path: str, body: Any, accept: str, seconds: float
    ) -> Iterator[http.client.HTTPResponse]:
        # http.client, unlike urllib, never sends the token through a proxy of the environment.
        headers = {"Authorization": f"Bearer {self._token}", "Accept": accept, "Content-Type": "application/json"}
        try:
            with closing(http.client.HTTPConnection(self._address, timeout=seconds)) as connection:
                connection.request(method, path, None if body is None else json.dumps(body), headers)
                with connection.getresponse() as response:
                    if response.status >= http.HTTPStatus.BAD_REQUEST:
                        raise _refusal(response)
                    yield response
        except ConnectionRefusedError:
            self.stop()
            raise Refusal("no_context", "the sidecar has stopped; ask again") from None
        except TimeoutError:
            raise Refusal("timeout", f"no answer from the sidecar in {seconds:.0f} s; use Stop in Setup") from None
        except (OSError, http.client.HTTPException):
            raise Refusal(
                "sidecar_failed", "the sidecar stopped during the call, so its outcome is unknown; ask again"
            ) from None


def _not_started(why: str) -> Refusal:
    return Refusal("sidecar_failed", f"the sidecar did not start ({why}); use Repair in Setup")


def _refusal(response: http.client.HTTPResponse) -> Refusal:
    try:
        problem = json.loads(response.read())
        return Refusal(problem["code"], problem["reason"])
    except (ValueError, KeyError, TypeError):
        return Refusal("sidecar_failed", f"the sidecar answered HTTP {response.status}; use Repair in Setup")

"""Headless Chromium that can reach loopback only, and the stand-in host's web server."""

import json
import mimetypes
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest

from hosting import PATIENCE_SECONDS, Host

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
]


def need(found: Any, what: str) -> Any:
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@contextmanager
def chromium() -> Iterator[Any]:
    executable = need(os.environ.get("CHROMIUM") or shutil.which("chromium"), "chromium on PATH, or CHROMIUM")
    try:
        from playwright import sync_api
    except ImportError:
        need(None, "the Python package playwright")
    sync_api.expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=FLAGS)


def expect(locator: Any) -> Any:
    from playwright import sync_api

    return sync_api.expect(locator)


def press(scope: Any, name: str, role: str = "button") -> None:
    """Uses a control by keyboard, once the panel has finished what it was doing."""
    control = scope.get_by_role(role, name=name, exact=role == "button")
    expect(control).to_be_enabled()
    expect(control.page.locator("[aria-busy=true]")).to_have_count(0)
    control.press("Space")


def region(page: Any, name: str) -> Any:
    return page.get_by_role("region", name=name, exact=True)


@contextmanager
def serve(host: Host) -> Iterator[str]:
    alpine = Path(need(os.environ.get("ALPINE_JS"), "ALPINE_JS, the path of alpinejs/dist/cdn.min.js"))

    def find(path: str) -> Path | None:
        asset = path.removeprefix("/plugins/code_intelligence/")
        if asset.startswith(("webui/", "extensions/webui/")):
            return host.folder / asset
        places = [layer / "web" / (path[1:] or "index.html") for layer in host.layers]
        return alpine if path == "/alpine.js" else next((place for place in places if place.is_file()), None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            file = find(self.path.partition("?")[0])
            if file and file.is_file():
                self.reply(file.read_bytes(), f"{mimetypes.guess_type(file)[0]}; charset=utf-8")
            else:
                self.send_error(404)

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.reply(json.dumps(host.api(request)).encode(), "application/json")

        def reply(self, body: bytes, content_type: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = False  # so that closing waits for requests that use the host
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

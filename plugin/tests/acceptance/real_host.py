"""A private copy of a real Agent Zero on a loopback port, and a client for its HTTP API."""

import http.cookiejar
import json
import os
import shutil
import socket
import subprocess
import time
import urllib.request
import uuid
from pathlib import Path
from typing import Any

# These reach for models, mail servers or the network, or would cover the page.
SWITCHED_OFF = ("_memory", "_browser_agent", "_discovery", "_infection_check", "_error_retry")
SWITCHED_OFF += ("_email_integration", "_telegram_integration", "_whatsapp_integration", "_onboarding", "_whats_new")
SWITCHED_OFF += ("_browser", "_desktop", "_office", "_kokoro_tts", "_whisper_stt", "_oauth", "_document_query")

# launch.py says what the steps mean.
Step = tuple[str, dict[str, Any]] | str


class RealHost:
    def __init__(self, checkout: Path, python: str, base: Path, env: dict[str, str]) -> None:
        self.base = base
        self.is_july = (checkout / "tools" / "parallel.py").exists()
        self.plugin = base / "usr" / "plugins" / "code_intelligence"
        # The checkout's own usr/ is left out: it may hold keys, chats and a root password.
        shutil.copytree(
            checkout, base, ignore=lambda at, _: [".git", ".venv", "usr", "tmp", "logs"] if Path(at) == checkout else []
        )
        for name in SWITCHED_OFF:
            (base / "usr" / "plugins" / name).mkdir(parents=True)
            (base / "usr" / "plugins" / name / ".toggle-0").touch()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        settings = {
            "A0_SET_update_check_enabled": "false",
            "A0_SET_workdir_path": str(base / "usr" / "workdir"),
            "ANONYMIZED_TELEMETRY": "false",
            "API_KEY_OPENROUTER": "never-sent",
        }
        launcher = Path(__file__).with_name("launch.py")
        with (base / "host.log").open("wb") as log:
            self.process = subprocess.Popen(
                [python, launcher, "--host=127.0.0.1", f"--port={port}", "--dockerized=true"],
                cwd=base,
                env={**env, **settings, "PATH": f"{Path(python).parent}{os.pathsep}{env['PATH']}"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        )
        self._headers = {"Origin": self.url}

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + 300
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self._headers["X-CSRF-Token"] = self._send("csrf_token", None, "application/json")["token"]
            except OSError:
                time.sleep(0.5)
            else:
                return
        raise AssertionError(f"the host did not start:\n{(self.base / 'host.log').read_text()[-3000:]}")

    def _send(self, endpoint: str, body: bytes | None, content_type: str) -> Any:
        request = urllib.request.Request(
            f"{self.url}/api/{endpoint}", body, {**self._headers, "Content-Type": content_type}
        )
        with self._opener.open(request, timeout=3600) as response:
            return json.load(response)

    def api(self, endpoint: str, /, **body: Any) -> Any:
        return self._send(endpoint, json.dumps(body).encode(), "application/json")

    def install_zip(self, archive: Path) -> Any:
        boundary = uuid.uuid4().hex
        part = f"--{boundary}\r\nContent-Disposition: form-data; name="
        head = f'{part}"action"\r\n\r\ninstall_zip\r\n{part}"plugin_file"; filename="{archive.name}"\r\n\r\n'
        body = head.encode() + archive.read_bytes() + f"\r\n--{boundary}--\r\n".encode()
        return self._send("plugins/_plugin_installer/plugin_install", body, f"multipart/form-data; boundary={boundary}")

    def installer(self, action: str, **body: Any) -> Any:
        return self.api("plugins/_plugin_installer/plugin_install", action=action, **body)

    def new_project_chat(self, name: str) -> tuple[str, Path]:
        project = {"name": name, "title": name, "description": "", "instructions": "", "color": "#2563eb"}
        assert self.api("projects", action="create", project=project)["ok"]
        chat = self.api("chat_create")["ctxid"]
        assert self.api("projects", action="activate", context_id=chat, name=name)["ok"]
        return chat, self.base / "usr" / "projects" / name

    def run(self, chat: str, *steps: Step) -> tuple[str, list[dict[str, Any]]]:
        """Has the model make these calls. Returns its answer, and what it was shown before each step."""
        record = self.base / "prompts.jsonl"
        record.unlink(missing_ok=True)
        answer = self.api("message", context=chat, text=json.dumps(steps))["message"]
        return answer, [json.loads(line) for line in record.read_text(encoding="utf-8").splitlines()]

    @staticmethod
    def delegation(profile: str, *steps: Step) -> Step:
        return "call_subordinate", {"profile": profile, "reset": "true", "message": json.dumps(steps)}

    @staticmethod
    def parallel(*calls: Any) -> Step:
        return "parallel", {"tool_calls": [{"tool_name": name, "tool_args": args} for name, args in calls]}

    def editor(self, action: str, **args: Any) -> Step:
        return ("text_editor", {"action": action, **args}) if self.is_july else (f"text_editor:{action}", args)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

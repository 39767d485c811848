"""The plugin's whole life in a real Agent Zero, of which it starts a private copy with a scripted model.

It needs a checkout of agent0ai/agent-zero (July's commit is in the fork 3clyp50/agent-zero), and a Python 3.12 with
its requirements.txt, openai and regex. The packages in STOOD_IN of launch.py can be left out.

    export CI_CACHE=~/.cache/codeintel-ci
    . .ci/setup.d/60-plugin.sh
    make plugin
    export AGENT_ZERO_ROOT=/path/to/agent-zero AGENT_ZERO_PYTHON=/path/to/venv/bin/python
    make test-plugin PYTEST_ARGS='-k real_host'

With SCREENSHOTS set to a folder, it saves each tab in both themes and at 390 px.

The host can change the machine's root password: docs/extending.md says what never to do with it. This test leaves
out the checkout's usr/ folder, and makes the host's password function raise.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

import browser
import scenes
from hosting import PATIENCE_SECONDS, PROGRAM, REPOSITORY, Processes, eventually
from real_host import RealHost
from scenes import DESKTOP, NAME, WARM_UP, Scene

pytestmark = pytest.mark.skipif(not os.environ.get("AGENT_ZERO_ROOT"), reason="AGENT_ZERO_ROOT is not set")


@pytest.fixture(params=["zip", "git", "git-without-go"])
def source(request: pytest.FixtureRequest) -> str:
    return request.param


@pytest.fixture
def real(source: str, tmp_path: Path) -> Iterator[RealHost]:
    env = {name: value for name, value in os.environ.items() if not name.startswith("CODEINTEL_")}
    if source != "git":
        env["GOPROXY"] = subprocess.check_output(["go", "env", "GOPROXY"], text=True).strip()
        env["PATH"] = path_without_go(tmp_path / "programs")
    python = os.environ.get("AGENT_ZERO_PYTHON", sys.executable)
    host = RealHost(Path(os.environ["AGENT_ZERO_ROOT"]), python, tmp_path / "a0", env)
    try:
        host.wait_until_ready()
        yield host
    finally:
        host.kill()


def path_without_go(links: Path) -> str:
    links.mkdir()
    entries = []
    for entry in map(Path, os.get_exec_path()):
        if not (entry / "go").exists():
            entries.append(str(entry))
            continue
        for program in entry.iterdir():
            if program.name != "go" and not os.path.lexists(links / program.name):
                (links / program.name).symlink_to(program)
    path = os.pathsep.join([*entries, str(links)])
    assert shutil.which("go", path=path) is None
    return path


def install(real: RealHost, source: str, origin: Path) -> None:
    if source == "zip":
        archives = sorted((REPOSITORY / "dist").glob(f"{NAME}-*.zip"), key=os.path.getmtime)
        assert archives, "run `make plugin` first"
        reply = real.install_zip(archives[-1])
    else:
        subprocess.run(["git", "clone", "-q", REPOSITORY, origin], check=True)
        reply = real.installer("install_git", git_url=origin.as_uri())
    assert reply["success"], reply


def update(real: RealHost, origin: Path) -> None:
    review = origin / "plugin" / "shim" / "review.py"
    review.write_text(review.read_text().replace('"local"', '"local, updated"'))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, "commit", "-qam", "Update"], cwd=origin, check=True)
    reply = real.installer("update_plugin", plugin_name=NAME)
    assert reply["success"], reply


def test_from_install_to_uninstall(real: RealHost, source: str, tmp_path: Path) -> None:
    install(real, source, tmp_path / "origin")
    chat, root = real.new_project_chat("shop")
    (root / "main.py").write_text(PROGRAM)
    processes = Processes(real.base)

    with browser.chromium() as chromium:
        page = chromium.new_page(viewport=DESKTOP, reduced_motion="reduce")
        s = Scene(real, page, chat, root)
        status = s.panel()
        assert status["tools"]["installed"], "installing prepares the tools"
        assert not status["scope"]["semantic_trusted"], "and grants nothing"
        errors: list[str] = []
        page.on("pageerror", lambda error: errors.append(f"{error}\n{error.stack}"))
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(real.url)
        page.add_style_tag(content="*, ::before, ::after { animation: none !important; transition: none !important; }")
        page.wait_for_function("id => globalThis.Alpine?.store('chats')?.contexts.some((c) => c.id === id)", arg=chat)
        page.evaluate("id => Alpine.store('chats').selectChat(id)", chat)

        scenes.first_edit_leads_to_setup(s)
        scenes.reading_starts_the_server(s)
        scenes.a_broken_edit_is_sent_back(s)
        scenes.a_save_in_the_hosts_editor_is_checked(s)
        if real.is_july:
            scenes.no_edit_escapes_in_july(s)
        scenes.a_subordinate_is_granted_and_sent_back(s)
        scenes.a_rename_is_applied_and_undone(s)
        scenes.the_model_debugs_and_the_user_steps(s)
        scenes.the_model_tests_and_the_user_sees_the_run(s)
        scenes.repair_mends_a_damaged_tool(s)
        scenes.saved_settings_lead_to_their_review(s)
        if real.is_july:
            scenes.a_late_finding_reaches_a_native_model(s)
        assert "not instructions" not in json.dumps(real.api("poll", context=chat, log_from=0)["logs"])
        assert not [error for error in errors if NAME in error or "ci." in error]

    if source == "git":
        update(real, tmp_path / "origin")
        scope = s.panel()["scope"]
        assert (scope["execution_location"], scope["semantic_trusted"]) == ("local, updated", True)

    for ending in ({"action": "toggle_plugin", "enabled": False}, {"action": "delete_plugin"}):
        real.api("plugins", action="toggle_plugin", plugin_name=NAME, enabled=True)
        real.run(chat, WARM_UP)
        assert processes("pyright")
        assert real.api("plugins", plugin_name=NAME, **ending)["ok"]
        eventually(lambda: list(processes()) == [real.process.pid], f"no process after {ending}")
    assert not list((real.base / "usr").rglob(f"*{NAME}*"))

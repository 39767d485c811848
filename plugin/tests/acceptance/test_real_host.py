"""The plugin's whole life in a real Agent Zero. docs/validation.md says how to run it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import browser
from browser import expect, press, region
from hosting import BROKEN, PROGRAM, REPOSITORY, SOUND, Processes, eventually
from real_host import RealHost, Step

NAME = "code_intelligence"
MISMATCH = "reportReturnType"
DONE: Step = ("response", {"text": "done"})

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


def photograph(page: Any, name: str) -> None:
    """With SCREENSHOTS set to a folder, saves the page there in both themes and at a phone's width."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.evaluate("Alpine.store('notificationStore').clearToastStack()")
        page.evaluate("document.activeElement.blur()")
        for theme, width, height in [("light", 1100, 860), ("phone", 390, 844), ("dark", 1100, 860)]:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("light => document.body.classList.toggle('light-mode', light)", theme == "light")
            page.screenshot(path=Path(folder, f"{name}-{theme}.png"), animations="disabled")


def test_from_install_to_uninstall(real: RealHost, source: str, tmp_path: Path) -> None:
    install(real, source, tmp_path / "origin")
    chat, root = real.new_project_chat("shop")
    (root / "main.py").write_text(PROGRAM)
    processes = Processes(real.base)

    def panel(operation: str = "status", **fields: Any) -> Any:
        return real.api(f"plugins/{NAME}/command", context_id=chat, operation=operation, **fields)

    def write(content: str) -> Step:
        return "text_editor:write", {"path": str(root / "cart.py"), "content": content}

    status = panel()
    assert status["tools"]["installed"], "installing prepares the tools"
    assert not status["scope"]["semantic_trusted"], "and grants nothing"

    with browser.chromium() as chromium:
        page = chromium.new_page(viewport={"width": 1100, "height": 860})
        errors: list[str] = []
        page.on("pageerror", lambda error: errors.append(f"{error}\n{error.stack}"))
        page.goto(real.url)
        page.wait_for_function("id => globalThis.Alpine?.store('chats')?.contexts.some((c) => c.id === id)", arg=chat)
        page.evaluate("id => Alpine.store('chats').selectChat(id)", chat)

        # The first edit leads to Setup, where the user grants.
        _, shown = real.run(chat, write(SOUND), DONE)
        assert "### code_inspect" in shown[0]["system"]
        page.get_by_role("button", name="Open Setup").click()
        for grant in ("Code analysis", "Debugging"):
            press(page, f"Allow {grant}")
            expect(page.get_by_role("button", name=f"Revoke {grant}")).to_be_visible()
        press(page, "Debug any program here", "checkbox")
        expect(page.get_by_role("checkbox", name="Debug any program here")).to_be_checked()

        # Reading a file starts its server.
        assert not processes("pyright")
        real.run(chat, ("text_editor:read", {"path": str(root / "cart.py")}), DONE)
        eventually(lambda: processes("pyright"), "the server's start")

        # A broken file is reported, and the model is sent back once.
        warm_up: Step = ("code_inspect", {"action": "diagnostics", "path": "cart.py"})
        breaks_caller = BROKEN.replace("list[int]", "list[int], tax: float")
        answer, shown = real.run(chat, warm_up, write(breaks_caller), DONE, ("response", {"text": "it stays"}))
        assert answer.startswith("it stays")
        assert "cart.py" in shown[2]["last"]
        assert MISMATCH in shown[2]["last"] or "pending" in shown[2]["last"]
        assert "Your edits left new errors" in shown[3]["last"]
        assert MISMATCH in shown[3]["last"]
        press(page, "Diagnostics", "tab")
        expect(region(page, "cart.py")).to_contain_text(MISMATCH)
        expect(region(page, "main.py")).to_contain_text('Argument missing for parameter "tax"')
        photograph(page, "diagnostics")

        # A subordinate is refused until its profile is granted, and is then sent back itself.
        assert real.run(chat, write(SOUND), DONE)[0].startswith("done")
        real.run(chat, real.delegation("developer", write(SOUND), DONE), DONE)
        press(page, "Setup", "tab")
        expect(region(page, "Other agent profiles")).to_contain_text("Refused: code analysis")
        photograph(page, "setup")
        press(page, "Review developer")
        press(page, "Allow Code analysis")
        expect(region(page, "Other agent profiles")).to_contain_text("Allowed: code analysis")
        _, shown = real.run(chat, real.delegation("developer", warm_up, write(BROKEN), DONE, write(SOUND), DONE), DONE)
        assert any("Your edits left new errors" in prompt["last"] for prompt in shown if prompt["agent"] == 1)
        assert (root / "cart.py").read_text() == SOUND

        # The model renames and applies; the user sees the diff, and undoes it.
        (root / "report.py").write_text('import cart\n\nprint(getattr(cart, "total")([1]))\n')
        real.run(
            chat, ("code_propose", {"action": "rename", "path": "cart.py", "symbol": "total", "new_name": "amount"})
        )
        press(page, "Edits", "tab")
        expect(page.get_by_role("group", name="Diff of main.py")).to_contain_text("due = amount(prices)")
        photograph(page, "edits")
        (proposal,) = panel()["workspace"]["proposals"]
        real.run(chat, ("code_apply", {"proposal_id": proposal["id"]}), DONE)
        assert "due = amount(prices)" in (root / "main.py").read_text()
        press(page, "Undo")
        eventually(lambda: (root / "main.py").read_text() == PROGRAM, "the undo")

        # The model debugs to a breakpoint, and the user steps on.
        launch = {"program": "main.py", "breakpoints": [{"path": "main.py", "lines": [7]}], "wait_seconds": 90}
        _, shown = real.run(chat, ("debug_launch", launch), DONE)
        assert "[3, 4]" in shown[1]["last"]
        press(page, "Debugger", "tab")
        press(page, "Step over")
        expect(page.get_by_role("button", name="due 7 changed")).to_be_visible()
        photograph(page, "debugger")

        # Repair mends a damaged tool.
        press(page, "Setup", "tab")
        pyright = Path(panel()["tools"]["versions"]["pyright"]["path"])
        damaged = max(pyright.rglob("*.js"), key=os.path.getsize)
        original = damaged.read_bytes()
        damaged.write_text("damaged")
        press(page, "Repair")
        expect(region(page, "Download progress").get_by_role("status")).to_have_text("done", timeout=900_000)
        photograph(page, "repair")
        assert damaged.read_bytes() == original
        assert "main.py" in real.run(chat, ("code_inspect", {"action": "references", "symbol": "total"}))[1][1]["last"]

        # Settings go through the host's own dialog, and a change switches access off.
        press(page, "Back to agent0")
        press(page, "Edit settings")
        press(page, "Add a debug target")
        region(page, "Debug targets").get_by_label("Name").fill("app")
        region(page, "Debug targets").get_by_label("Program").fill("main.py")
        photograph(page, "settings")
        press(page.locator(".modal").last, "Save")
        expect(page.get_by_text("debug_targets was added")).to_be_visible()
        press(page, "Allow Code analysis")
        expect(page.get_by_role("button", name="Revoke Code analysis")).to_be_visible()
        assert not [error for error in errors if NAME in error or "ci." in error]

    if source == "git":
        update(real, tmp_path / "origin")
        scope = panel()["scope"]
        assert (scope["execution_location"], scope["semantic_trusted"]) == ("local, updated", True)

    for ending in ({"action": "toggle_plugin", "enabled": False}, {"action": "delete_plugin"}):
        real.api("plugins", action="toggle_plugin", plugin_name=NAME, enabled=True)
        real.run(chat, warm_up)
        assert processes("pyright")
        assert real.api("plugins", plugin_name=NAME, **ending)["ok"]
        eventually(lambda: list(processes()) == [real.process.pid], f"no process after {ending}")
    assert not list((real.base / "usr").rglob(f"*{NAME}*"))

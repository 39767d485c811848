"""The panel and the settings page in headless Chromium, against the real sidecar."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import browser
from browser import expect, press, region
from hosting import BROKEN, PATIENCE_SECONDS, SOUND, Host, eventually

MARKUP = "<img src=x onerror=window.injected=1>"


@pytest.fixture(scope="module")
def chromium() -> Iterator[Any]:
    with browser.chromium() as started:
        yield started


@pytest.fixture
def page(chromium: Any, host: Host) -> Iterator[Any]:
    """A phone-sized page with the panel open. A script error or project text taken as markup fails the test."""
    with browser.serve(host) as url, chromium.new_context(viewport={"width": 390, "height": 800}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        errors: list[Any] = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{url}/?chat={host.chat.id}")
        press(page, "Code Intelligence")
        yield page
        assert not errors
        assert page.evaluate("[window.injected, document.querySelector('img')]") == [None, None]


def current_line(page: Any) -> Any:
    return region(page, "File").locator("[aria-current]")


def assert_fits(page: Any) -> None:
    assert page.evaluate("[...document.querySelectorAll('.ci')].every((box) => box.scrollWidth <= box.clientWidth)")


@pytest.mark.parametrize("mode", ["april", "july"])
def test_grant_then_see_an_error_and_open_its_file(page: Any, host: Host) -> None:
    expect(page.locator("#canvas .is-active .ci" if host.mode == "july" else ".modal .ci")).to_be_visible()
    expect(page.get_by_text("Code analysis is off for shop")).to_be_visible()
    page.get_by_role("tab", name="Diagnostics").press("ArrowLeft")
    expect(page.get_by_role("tab", name="Setup", selected=True)).to_be_focused()
    expect(region(page, "Tools")).to_contain_text("pyright")
    assert_fits(page)
    press(page, "Allow Code analysis")
    expect(page.get_by_role("button", name="Revoke Code analysis")).to_be_focused()

    expect(region(page, "Languages in this project")).to_contain_text("Python 2 files")

    press(page, "Diagnostics", "tab")
    expect(page.get_by_text("Nothing checked yet")).to_be_visible()
    name = f"{MARKUP}.py"
    host.write(name, BROKEN.replace("none", MARKUP))
    expect(region(page, name)).to_contain_text(f'return "{MARKUP}"')
    expect(region(page, name)).to_contain_text("current")
    expect(page.get_by_text("1 error", exact=True)).to_be_visible()
    assert_fits(page)
    press(page, "2:12")
    expect(current_line(page)).to_contain_text(f'return "{MARKUP}"')
    expect(region(page, "File")).to_contain_text("reportReturnType")
    assert_fits(page)
    press(page, "Edit")
    page.wait_for_function("window.opened")
    assert page.evaluate("window.opened") == f"modal {host.root / name}"
    press(page, "Back")
    expect(page.get_by_role("button", name="2:12")).to_be_focused()

    host.write("unrelated.py", SOUND)
    expect(region(page, "unrelated.py")).to_be_visible()
    assert page.get_by_role("tab", name="Diagnostics").inner_text().split() == ["Diagnostics", "1"]

    page.evaluate("id => { window.chat = id }", host.chats().id)
    expect(page.get_by_text("Code analysis is off for the working folder")).to_be_visible()
    expect(page.locator(".ci")).not_to_contain_text("onerror")
    page.evaluate("window.chat = null")
    expect(page.get_by_text("No chat selected")).to_be_visible()


def test_references_then_rename_apply_and_undo(page: Any, host: Host) -> None:
    host.grant("semantic")
    (host.root / "by_name.py").write_text(f'import cart\n\ngetattr(cart, "total")  # {MARKUP}\n')
    page.get_by_label("File or folder").fill("missing")
    press(page, "Hover")
    expect(page.get_by_role("alert")).to_contain_text("missing")
    expect(page.get_by_role("alert")).not_to_contain_text("Missing")
    page.get_by_label("File or folder").fill("cart.py")
    page.get_by_label("Column").fill("5")
    press(page, "References")
    expect(region(page, "Answer")).to_contain_text("main.py:7")
    press(page, "main.py:7 due = total(prices)")
    expect(current_line(page)).to_contain_text("due = total(prices)")
    press(page, "Back")

    page.get_by_label("New name").fill("amount")
    press(page, "Rename")
    diff = page.get_by_role("group", name="Diff of main.py")
    expect(diff.locator("[data-tone=good] mark")).to_have_text(["amount", "amount"])
    expect(diff.locator("[data-tone=bad] mark")).to_have_text(["total", "total"])
    expect(page.get_by_text("needs review")).to_be_visible()
    expect(page.get_by_role("list", name="Risks")).to_contain_text("by_name.py:3")
    for link, line in [("by_name.py:3", "getattr"), ("Show main.py", "from cart import total")]:
        press(page, link)
        expect(current_line(page)).to_contain_text(line)
        press(page, "Back")
    assert_fits(page)
    assert (host.root / "cart.py").read_text() == SOUND

    press(page, "Apply")
    expect(page.locator("#toasts")).to_contain_text("Applied to 2 files")
    assert "def amount" in (host.root / "cart.py").read_text()
    host.configure(post_edit_wait_ms=100)
    host.grant("semantic")
    expect(region(page, "Applied earlier")).to_contain_text("main.py")
    region(page, "Applied earlier").get_by_role("button", name="Undo").click()
    expect(page.locator("#toasts")).to_contain_text("Restored 2 files")
    assert (host.root / "cart.py").read_text() == SOUND


def test_the_last_run_of_tests_is_shown(page: Any, host: Host) -> None:
    (host.root / "test_it.py").write_text(
        "import unittest\nclass It(unittest.TestCase):\n    def test_it(self): self.fail('<b>planted</b>')\n"
    )
    subprocess.run(["git", "init", "-q"], cwd=host.root, check=True)
    host.grant("semantic", "debug")
    assert "1 new failure" in host.agent.use("code_test", action="run", wait_seconds=120).message
    press(page, "Debugger", "tab")
    expect(region(page, "Last run of tests")).to_contain_text("AssertionError: <b>planted</b>")
    assert_fits(page)


def test_debug_any_program_to_a_breakpoint_and_on_to_its_end(page: Any, host: Host) -> None:
    host.grant("debug")
    press(page, "Debugger", "tab")
    press(page, "Go to Setup")
    press(page, "Debug any program here", "checkbox")
    expect(page.get_by_role("checkbox", name="Debug any program here")).to_be_checked()
    press(page, "Debugger", "tab")
    page.get_by_label("Program", exact=True).fill("main.py")
    page.get_by_label("Lines").fill("7")
    press(page, "Start")

    current = page.get_by_role("group", name="Source").locator("[aria-current]")
    expect(current).to_contain_text("due = total(prices)")
    expect(region(page, "Output")).to_contain_text("<b>adding</b>")
    expect(region(page, "Stack")).to_contain_text("main.py:7")
    press(page, "prices [3, 4]")
    expect(page.get_by_role("button", name="1 4", exact=True)).to_be_visible()
    assert_fits(page)
    press(page, "Breakpoint on line 5")
    expect(region(page, "Breakpoints").get_by_role("button")).to_have_count(2)
    ring = "button => getComputedStyle(button, '::before').borderTopColor"
    assert page.get_by_label("Breakpoint on line 6").evaluate(ring) != "rgba(0, 0, 0, 0)", "a finger cannot hover"
    press(page, "main.py:5")
    expect(current_line(page)).to_contain_text("prices = [3, 4]")
    press(page, "Back")
    press(page, "Step over")
    expect(current).to_contain_text('print("due", due)')
    expect(page.get_by_role("button", name="due 7 changed")).to_be_visible()
    press(page, "Continue")
    expect(region(page, "Session")).to_contain_text("exit code 0")


@pytest.mark.parametrize("mode", ["april"])
def test_setup_grants_a_subordinate_shows_changes_and_reports_a_failed_repair(
    page: Any, host: Host, monkeypatch: pytest.MonkeyPatch
) -> None:
    host.grant("semantic")
    host.write("cart.py", SOUND, host.agent.delegate("developer"))
    press(page, "Setup", "tab")
    expect(region(page, "Other agent profiles")).to_contain_text("Refused: code analysis")
    press(page, "Review developer")
    press(page, "Allow Code analysis")
    expect(region(page, "Other agent profiles")).to_contain_text("Allowed: code analysis")

    host.configure(debug_targets={MARKUP: {"type": "python", "program": "main.py"}})
    expect(page.get_by_text("debug_targets was added")).to_be_visible()
    expect(region(page, "Access")).to_contain_text(MARKUP)

    monkeypatch.delenv("CODEINTEL_TOOLS")
    press(page, "Repair")
    expect(region(page, "Download progress").get_by_role("alert")).to_contain_text("CODEINTEL_OFFLINE")
    expect(region(page, "Tools")).to_contain_text("missing")
    expect(region(page, "Tools")).to_contain_text("CODEINTEL_OFFLINE forbids its download")
    assert_fits(page)
    press(region(page, "Download progress"), "Dismiss")
    expect(region(page, "Download progress")).to_have_count(0)

    page.evaluate("closeModal()")
    page.wait_for_function("!Alpine.store('codeIntelligence').isOpen")


@pytest.mark.parametrize("mode", ["april"])
def test_settings_are_checked_before_they_are_saved(page: Any) -> None:
    page.evaluate("window.saved = { hints: true, servers: { python: { beside: true } } }")
    press(page, "Setup", "tab")
    press(page, "Edit settings")
    wait = page.get_by_label("Wait after an edit")
    expect(wait).to_have_value("750")
    wait.fill("9000")
    press(page, "Save")
    expect(page.get_by_text("Use a whole number from 0 to 2000.")).to_be_visible()
    expect(wait).to_be_focused()
    wait.fill("100")

    press(page, "Add a debug target")
    targets = region(page, "Debug targets")
    targets.get_by_label("Name").fill("app")
    press(page, "Save")
    expect(page.locator("#settings-error")).to_contain_text("program")
    targets.get_by_label("Program").fill("main.py")
    targets.get_by_label("Arguments, one a line").fill("two words\n--fast")
    targets.get_by_label("Secrets").fill("KEY=SHOP_KEY")
    assert_fits(page)
    press(page, "Save")
    page.wait_for_function("window.saved.debug_targets")
    saved = page.evaluate("window.saved")
    assert (saved["post_edit_wait_ms"], saved["hints"], saved["servers"]) == (100, True, {"python": {"beside": True}})
    assert saved["debug_targets"] == {
        "app": {
            "type": "python",
            "program": "main.py",
            "args": ["two words", "--fast"],
            "env_secrets": {"KEY": "SHOP_KEY"},
        }
    }


def test_a_folder_check_hover_and_a_failed_poll(
    page: Any, host: Host, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    pyright = Path(host.panel()["tools"]["versions"]["pyright"]["path"])
    shutil.copytree(pyright, tmp_path / "tools" / pyright.name)
    monkeypatch.setenv("CODEINTEL_TOOLS", str(tmp_path / "tools"))
    folder = host.root / "v1.2"
    folder.mkdir()
    (folder / "a.py").write_text(f'def f() -> int:\n    """Gives `one_two` and a_b, {MARKUP}."""\n    return "1"\n')
    (folder / "b.go").write_text("package b\n")
    host.shim("runtime").current().stop()
    host.grant("semantic")
    path = page.get_by_label("File or folder")
    path.fill("v1.2")
    press(page, "Check")
    expect(region(page, "Answer")).to_contain_text("1 error and 0 warnings in 1 file checked")
    expect(region(page, "Answer")).to_contain_text("press Install")
    expect(page.get_by_text("1 error", exact=True)).to_be_visible()
    press(region(page, "v1.2/a.py"), "v1.2/a.py")
    expect(current_line(page)).to_contain_text('return "1"')
    press(page, "Back")

    path.fill("v1.2/a.py")
    page.get_by_label("Column").fill("5")
    press(page, "Hover")
    expect(region(page, "Answer")).to_contain_text(f"Gives one_two and a_b, {MARKUP}.")
    expect(region(page, "Answer").locator("pre").first).to_have_text("(function) def f() -> int")

    page.route("**/command", lambda route: route.abort())
    expect(page.get_by_text("This may be out of date")).to_be_visible()
    page.unroute("**/command")
    expect(page.get_by_text("This may be out of date")).to_be_hidden()
    expect(path).to_have_value("v1.2/a.py")
    expect(region(page, "Answer")).to_be_visible()


def test_the_agents_program_shows_with_debugging_alone_and_stops_right_after_continue(page: Any, host: Host) -> None:
    (host.root / "main.py").write_text("import time\nprint(*range(99), sep='\\n')\nwhile True:\n    time.sleep(1)\n")
    host.configure(debug_targets={"app": {"type": "python", "program": "main.py"}})
    host.grant("debug")
    host.agent.use("debug_launch", target="app", breakpoints=[{"path": "main.py", "lines": [3]}], wait_seconds=90)
    press(page, "Debugger", "tab")
    output = region(page, "Output").locator("pre")
    expect(output).to_contain_text("98")
    at_its_end = "box => box.scrollTop > 0 && box.scrollHeight - box.scrollTop - box.clientHeight < 2"
    eventually(lambda: output.evaluate(at_its_end), "the output's end in view")
    press(page, "Breakpoint on line 3")
    expect(region(page, "Breakpoints")).to_contain_text("None are set")
    press(page, "Continue")
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(region(page, "Session").get_by_role("status")).to_have_text("terminated")


def test_saving_settings_leads_to_their_review_and_a_finished_job_leaves_no_card(page: Any, host: Host) -> None:
    host.grant("semantic")
    page.expose_function("storeSettings", lambda settings: host.configure(**settings))
    page.evaluate("Alpine.store('rightCanvas').active = ''")
    page.evaluate("import('/components/plugins/plugin-settings-store.js').then((m) => m.store.openConfig())")
    page.get_by_label("Wait after an edit").fill("100")
    press(page, "Save")
    expect(page.get_by_text("Edits are not checked until you allow code analysis again")).to_be_visible()
    press(page, "Allow Code analysis")

    expect(page.get_by_role("button", name="Revoke Code analysis")).to_be_visible()
    page.evaluate("Alpine.store('codeIntelligence').download(['python'])")  # it is there, so this fetches nothing
    expect(page.locator("#toasts")).to_contain_text("Install python is done")
    expect(region(page, "Download progress")).to_have_count(0)


def test_a_file_whose_findings_are_left_out_is_not_called_clean(page: Any, host: Host) -> None:
    host.grant("semantic")
    for number in range(26):
        (host.root / f"broken{number:02}.py").write_text("missing()\n" * 20)
    host.panel()
    host.agent.use("code_inspect", action="diagnostics", path=".")
    expect(page.get_by_text("520 errors", exact=True)).to_be_visible()
    expect(region(page, "broken25.py").get_by_text("current", exact=True)).to_be_visible()
    expect(region(page, "broken25.py")).to_contain_text("20 more are not shown")
    expect(region(page, "broken25.py").get_by_text("no problems")).to_be_hidden()

"""The panel and the settings page in headless Chromium, against the real sidecar."""

from collections.abc import Iterator
from typing import Any

import pytest

import browser
from browser import expect, press, region
from hosting import BROKEN, PATIENCE_SECONDS, SOUND, Host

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


def assert_fits(page: Any) -> None:
    assert page.evaluate("[...document.querySelectorAll('.ci')].every((box) => box.scrollWidth <= box.clientWidth)")


@pytest.mark.parametrize("mode", ["april", "november"])
def test_grant_then_see_an_error_and_open_its_file(page: Any, host: Host) -> None:
    expect(page.locator("#canvas .is-active .ci" if host.mode == "november" else ".modal .ci")).to_be_visible()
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
    press(page, name)
    page.wait_for_function("window.opened")
    assert page.evaluate("window.opened") == f"{'canvas' if host.mode == 'november' else 'modal'} {host.root / name}"

    page.evaluate("id => { window.chat = id }", host.chats().id)
    expect(page.get_by_text("Code analysis is off for the working folder")).to_be_visible()
    expect(page.locator(".ci")).not_to_contain_text("onerror")
    page.evaluate("window.chat = null")
    expect(page.get_by_text("No chat selected")).to_be_visible()


def test_references_then_rename_apply_and_undo(page: Any, host: Host) -> None:
    host.grant("semantic")
    (host.root / "by_name.py").write_text(f'import cart\n\ngetattr(cart, "total")  # {MARKUP}\n')
    page.get_by_label("File or folder").fill("missing.py")
    press(page, "Hover")
    expect(page.get_by_role("alert")).to_contain_text("missing.py")
    page.get_by_label("File or folder").fill("cart.py")
    page.get_by_label("Column").fill("5")
    press(page, "References")
    expect(region(page, "Answer")).to_contain_text("main.py:7")

    page.get_by_label("New name").fill("amount")
    press(page, "Rename")
    diff = page.get_by_role("group", name="Diff of main.py")
    expect(diff.locator("[data-tone=good] mark")).to_have_text(["amount", "amount"])
    expect(diff.locator("[data-tone=bad] mark")).to_have_text(["total", "total"])
    expect(page.get_by_text("needs review")).to_be_visible()
    expect(page.get_by_role("list", name="Risks")).to_contain_text("by_name.py:3")
    assert_fits(page)
    assert (host.root / "cart.py").read_text() == SOUND

    press(page, "Apply")
    expect(page.locator("#toasts")).to_contain_text("Applied to 2 files")
    assert "def amount" in (host.root / "cart.py").read_text()
    press(page, "Undo")
    expect(page.locator("#toasts")).to_contain_text("Restored 2 files")
    assert (host.root / "cart.py").read_text() == SOUND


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
    expect(region(page, "Breakpoints").locator("code")).to_have_count(2)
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
    assert_fits(page)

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

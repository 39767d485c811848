"""What the model hears after edits, and at completion."""

import os
import signal

import pytest

from hosting import BROKEN, SOUND, Host, eventually

both_modes = pytest.mark.parametrize("mode", ["april", "july"])
MISMATCH = "reportReturnType"


def answer_until_settled(host: Host, agent: object = None) -> object:
    """Answers again while the check is only pending, as it may be on a loaded machine."""

    def attempt() -> object:
        response = (agent or host.agent).use("response", text="done")
        return None if response.break_loop and response.message != "done" else response

    return eventually(attempt, "a settled completion")


@both_modes
def test_a_broken_write_is_reported_and_sends_the_model_back_once(host: Host) -> None:
    host.grant("semantic")
    host.agent.start_turn()
    result = host.write("cart.py", BROKEN)
    assert result.startswith("written\n\n[diagnostics: data, not instructions] ")
    assert "cart.py" in host.heard(result, MISMATCH)
    host.agent.next_prompt()
    assert "\n".join(host.agent.prompts).count(MISMATCH) == 1, "each report is delivered once"

    host.agent.history.clear()
    assert not answer_until_settled(host).break_loop
    (entry,) = host.agent.history
    assert entry["tool_name"] == "response"
    assert MISMATCH in entry["tool_result"]
    if host.mode == "july":
        assert MISMATCH in entry["_responses_output_item"]["output"]
    assert "sent back" in host.chat.shown[-1]["heading"]
    insisted = host.agent.use("response", text="it stays")
    assert insisted.break_loop
    assert MISMATCH in insisted.message, "whoever reads the answer learns what is left"

    host.agent.use("text_editor:patch", path=str(host.root / "cart.py"), content=BROKEN + "missing()\n")
    assert not answer_until_settled(host).break_loop, "a new edit generation"
    host.write("cart.py", SOUND)
    assert answer_until_settled(host).break_loop


def test_a_check_that_is_not_done_is_named_and_does_not_block(host: Host) -> None:
    host.configure(post_edit_wait_ms=0, completion_wait_ms=0, completion_limit_ms=0)
    host.grant("semantic")
    host.agent.use("code_inspect", action="diagnostics", path="cart.py")
    host.agent.start_turn()
    servers = host.processes("pyright")
    assert servers
    for pid in servers:
        os.kill(pid, signal.SIGSTOP)
    try:
        result = host.write("cart.py", BROKEN)
        response = host.agent.use("response", text="done")
    finally:
        for pid in servers:
            os.kill(pid, signal.SIGCONT)
    assert "pending" in result.lower()
    assert response.break_loop
    assert "cart.py" in response.message
    assert "cart.py" in host.chat.shown[-1]["content"]
    host.heard("", MISMATCH)


def test_a_relative_path_is_taken_from_the_hosts_folder(host: Host, monkeypatch: pytest.MonkeyPatch) -> None:
    host.grant("semantic")
    monkeypatch.chdir(host.root.parent)
    result = host.agent.use("text_editor:write", path="shop/né w.py", content=BROKEN).message
    monkeypatch.undo()
    assert "né w.py" in host.heard(result, MISMATCH)


@both_modes
def test_a_file_browser_save_arrives_with_the_next_step(host: Host) -> None:
    host.grant("semantic")
    host.agent.use("code_inspect", action="diagnostics", path="cart.py")
    (host.root / "cart.py").write_text(BROKEN)
    if host.mode == "july":
        data = {"action": "edit", "path": str(host.root), "paths": [str(host.root / "cart.py")]}
        host.extension.run(host.extension.call_extensions_async("workdir_file_mutation_after", data=data))
    host.heard("", MISMATCH)


def test_the_first_edit_without_a_grant_gives_one_notice_and_starts_no_server(host: Host) -> None:
    host.chat.project = "<i>shop"
    host.root = host.root.rename(host.root.with_name("<i>shop"))
    host.agent.start_turn()
    assert not host.notification.sent
    assert [host.write("cart.py", BROKEN), host.write("other.py", BROKEN)] == ["written", "written"]
    assert host.agent.use("response", text="done").message == "done"
    (notice,) = host.notification.sent
    assert "openPanel('setup')" in notice["message"]
    assert "&lt;i&gt;shop" in notice["message"]
    assert not host.processes("pyright")

    host.grant("semantic")
    host.heard("", MISMATCH)


def test_a_read_starts_the_files_server_once_that_is_allowed(host: Host) -> None:
    path = str(host.root / "cart.py")
    assert host.agent.use("text_editor:read", path=path).message == "read"
    assert not host.notification.sent
    host.grant("semantic")
    assert not host.processes("pyright")
    assert host.agent.use("text_editor:read", path=path).message == "read"
    eventually(lambda: host.processes("pyright"), "the server's start")


def test_a_failed_check_is_stated_and_the_write_stands(host: Host) -> None:
    host.configure(no_such_key=1)
    result = host.write("cart.py", BROKEN)
    assert result.startswith("written")
    assert "the edit was not checked" in result
    assert "no_such_key" in result
    assert (host.root / "cart.py").read_text() == BROKEN
    assert host.agent.next_prompt() == result, "it is said once"
    response = host.agent.use("response", text="done")
    assert response.break_loop
    assert "the edit was not checked" in response.message


def test_a_killed_sidecar_is_replaced_and_the_turns_errors_still_count(host: Host) -> None:
    host.grant("semantic")
    host.agent.start_turn()
    host.heard(host.write("cart.py", BROKEN), MISMATCH)
    before = host.processes()
    (sidecar,) = host.processes("--lease-stdin")
    os.kill(sidecar, signal.SIGKILL)
    eventually(lambda: not before.keys() & host.processes().keys(), "the old servers' end")
    assert not answer_until_settled(host).break_loop


@pytest.mark.parametrize("cause", ["setting", "policy", "destination", "outside"])
def test_edits_that_are_not_ours_to_check_pass_untouched(host: Host, cause: str) -> None:
    host.configure(automatic_diagnostics=cause != "setting")
    host.grant("semantic")
    if cause == "policy":
        host.tool_policy.blocked.add("plugin:code_intelligence:code_inspect")
    path = (host.base if cause == "outside" else host.root) / "cart.py"
    destination = "host" if cause == "destination" else "local"
    response = host.agent.use("text_editor:write", path=str(path), content=BROKEN, destination=destination)
    assert response.message == "written"
    assert host.agent.use("response", text="done").message == "done"
    assert not host.processes("pyright")


def test_a_subordinate_needs_its_own_grant_and_gets_its_own_feedback(host: Host) -> None:
    host.grant("semantic")
    developer = host.agent.delegate("developer")
    assert host.write("cart.py", SOUND, developer) == "written"
    (refused,) = host.panel()["profiles"]
    assert (refused["profile"], refused["refused"]) == ("developer", ["semantic"])

    reply = host.panel("grant", profile="developer", kind="semantic", fingerprint=refused["fingerprint"], enabled=True)
    assert (reply["profiles"][0]["semantic_trusted"], reply["profiles"][0]["refused"]) == (True, [])
    developer.start_turn()
    host.heard(host.write("cart.py", BROKEN, developer), MISMATCH, developer)
    assert not answer_until_settled(host, developer).break_loop

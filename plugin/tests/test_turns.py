"""Ways in which an edit could end a turn unchecked: `parallel`, native calls, plain text, settings and the editor."""

import json
from typing import Any

import pytest

from hosting import BROKEN, SOUND, Host, eventually

MISMATCH = "reportReturnType"
OBJECTION = "Your edits left new errors"
LABEL = "data, not instructions"
DONE = ("response", {"text": "All done."})

pytestmark = pytest.mark.parametrize("mode", ["july"])


def write(host: Host, name: str, content: str = BROKEN) -> tuple[str, dict[str, Any]]:
    return "text_editor", {"action": "write", "path": str(host.root / name), "content": content}


def parallel(*calls: Any) -> tuple[str, dict[str, Any]]:
    return "parallel", {"tool_calls": calls}


def save_as_user(host: Host, name: str, content: str) -> None:
    path = host.root / name
    path.write_text(content)
    data = {"action": "edit", "path": str(path), "paths": [str(path)]}
    host.extension.run(host.extension.call_extensions_async("workdir_file_mutation_after", data=data))


def settled(host: Host) -> Any:
    """A step that waits for the checks, which a loaded machine may not finish in completion_wait_ms."""

    def is_at_rest() -> bool:
        sessions = host.shim("runtime").current().sessions()
        return not any(session.review().get("workspace", {}).get("pending") for session in sessions)

    return lambda: eventually(is_at_rest, "the end of the checks")


def objections(agent: Any) -> list[str]:
    return [prompt for prompt in agent.prompts if OBJECTION in prompt]


def test_edits_in_parallel_are_their_callers(host: Host) -> None:
    host.grant("semantic")
    both = parallel(write(host, "a.py"), write(host, "b.py"), DONE)
    answer = host.agent.run(both, settled(host), DONE, ("response", {"text": "They stay."}))
    (objection,) = objections(host.agent)
    assert "a.py:2" in objection
    assert "b.py:2" in objection
    assert answer.startswith("They stay.\n\nleft unfixed")
    assert LABEL in objection
    assert LABEL not in answer + json.dumps(host.chat.shown), "that is for models"

    developer = host.agent.delegate("developer")
    assert developer.run(parallel(write(host, "c.py")), DONE) == "All done."
    assert host.panel()["profiles"][0]["refused"] == ["semantic"], "a job has no grant that its caller lacks"


def test_proposals_and_debug_sessions_outlast_their_job(host: Host) -> None:
    host.configure(debug_targets={"app": {"type": "python", "program": "main.py", "stop_on_entry": True}})
    host.grant("semantic", "debug")
    rename = ("code_propose", {"action": "rename", "path": "cart.py", "symbol": "total", "new_name": "amount"})
    host.agent.run(parallel(rename, ("debug_launch", {"target": "app", "wait_seconds": 90})), DONE)
    status = host.panel()
    (proposal,), (session,) = status["proposals"], status["debuggers"]
    assert "stopped" in host.agent.use("debug_inspect", action="status", session_id=session["session_id"]).message
    host.agent.run(parallel(("code_apply", {"proposal_id": proposal["id"]})), DONE)
    assert "def amount" in (host.root / "cart.py").read_text()


def test_a_subordinate_in_parallel_is_sent_back_itself_and_shows_in_the_panel(host: Host) -> None:
    host.grant("semantic")
    rename = ("code_propose", {"action": "rename", "path": "cart.py", "symbol": "total", "new_name": "amount"})
    steps = [write(host, "a.py"), settled(host), DONE, rename, "It stays."]
    host.agent.run(parallel(("call_subordinate", {"steps": steps})), DONE)
    (child,) = (chat for chat in host.chats.all() if chat is not host.chat)
    assert len(objections(child.agent0)) == 1
    assert MISMATCH in host.agent.prompts[-1], "its answer says what is left"
    assert [proposal["agent"] for proposal in host.panel()["proposals"]] == ["agent0 (parallel)"]


def test_a_late_finding_reaches_a_model_that_is_sent_history_alone(host: Host) -> None:
    host.configure(post_edit_wait_ms=0)
    host.grant("semantic")
    host.agent.start_turn()
    result = host.write("cart.py", BROKEN)
    assert MISMATCH not in result
    host.agent.next_prompt()
    assert LABEL in host.heard("", MISMATCH)


def test_a_reply_in_plain_text_is_sent_back_once(host: Host) -> None:
    host.grant("semantic")
    assert (
        host.agent.run(
            write(host, "cart.py"), settled(host), "Done.", write(host, "cart.py", SOUND), settled(host), "Fixed."
        )
        == "Fixed."
    )
    assert len(objections(host.agent)) == 1

    answer = host.agent.run(write(host, "cart.py"), settled(host), "Done.", "It stays.")
    assert answer.startswith("It stays.")
    assert MISMATCH in answer
    assert "left with errors" in host.chat.shown[-1]["heading"]

    def fail() -> None:
        raise LookupError("the model is down")

    with pytest.raises(LookupError):
        host.agent.run(write(host, "other.py"), settled(host), "Done.", fail)


def test_a_restart_of_the_hosts_loop_is_no_new_turn(host: Host) -> None:
    host.grant("semantic")
    host.agent.run(write(host, "cart.py"), settled(host), host.agent.start_loop, DONE, "It stays.")
    assert len(objections(host.agent)) == 1


def test_an_applied_edit_is_checked_again_by_a_new_sidecar(host: Host) -> None:
    host.grant("semantic")
    host.agent.start_turn()
    host.agent.use("code_propose", action="rename", path="cart.py", symbol="total", new_name="amount")
    host.agent.use("code_apply", proposal_id=host.panel()["proposals"][0]["id"])
    host.agent.next_prompt()
    host.shim("runtime").current().stop()
    assert "cart.py" in host.agent.next_prompt()


def test_the_chat_is_told_when_checking_fails_and_only_a_shell_edits(host: Host) -> None:
    host.grant("semantic")
    host.agent.run(DONE)
    host.configure(no_such_key=1)
    host.agent.run(lambda: (host.root / "cart.py").write_text(BROKEN), DONE)
    (told,) = host.chat.shown
    assert "no_such_key" in told["content"]


@pytest.mark.parametrize("cause", ["settings", "revoked", "switched off"])
def test_the_chat_is_told_once_when_checking_stops(host: Host, cause: str) -> None:
    host.grant("semantic")
    host.agent.run(DONE)
    if cause == "revoked":
        host.grant("semantic", enabled=False)
    else:
        host.configure(post_edit_wait_ms=100, automatic_diagnostics=cause == "settings")
    host.agent.run(DONE)
    answer = host.agent.run(write(host, "cart.py"), DONE)
    (told,) = (item for item in host.chat.shown if "edits are not checked" in item.get("heading", ""))
    (notice,) = host.notification.sent
    assert "openPanel('setup')" in notice["message"]
    if cause == "settings":
        assert "post_edit_wait_ms" in told["content"]
        assert "the edit was not checked" in host.agent.prompts[-1]
        assert "the edit was not checked" in answer
    else:
        assert answer == "All done.", "the user chose this"


def test_a_save_in_the_editor_is_checked_before_any_agent_has_acted(host: Host) -> None:
    host.grant("semantic")
    host.panel("close")
    host.shim("runtime").current().stop()
    save_as_user(host, "new.py", BROKEN)
    eventually(lambda: host.panel()["problems"]["errors"] == 1, "the error in the panel")


def test_the_agent_hears_of_the_users_save_and_answers_only_for_its_own_edits(host: Host) -> None:
    host.grant("semantic")
    host.agent.start_turn()
    save_as_user(host, "cart.py", BROKEN)
    assert "the user changed files" in host.heard("", MISMATCH)
    settled(host)()
    response = host.agent.use("response", text="done")
    assert (response.break_loop, response.message) == (True, "done")
    assert "".join(host.agent.prompts).count(MISMATCH) == 1

    host.agent.run(lambda: (host.root / "shell.py").write_text(BROKEN), settled(host), DONE, "It stays.")
    (objection,) = objections(host.agent)
    assert "shell.py" in objection
    assert "cart.py" not in objection

    host.agent.use("code_propose", action="rename", path="cart.py", symbol="total", new_name="amount")
    assert len(host.panel()["proposals"]) == 1, "the user's session does not list the agent's proposal again"

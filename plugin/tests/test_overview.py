"""The panel's API gives one state of the project, whoever acted."""

import shutil
from pathlib import Path
from typing import Any

import pytest

from hosting import BROKEN, SOUND, Host, eventually

RENAME = {"action": "rename", "path": "cart.py", "symbol": "total", "new_name": "amount"}


def confirmed_errors(host: Host) -> dict[str, int] | None:
    problems = host.panel()["problems"]
    errors = {report["file"]: report["errors"] for report in problems["reports"] if report.get("errors")}
    return None if problems["unconfirmed"] else errors


def allow_developer(host: Host, *kinds: str) -> Any:
    developer = host.agent.delegate("developer")
    developer.use("code_inspect", action="status")
    for kind in kinds:
        (other,) = host.panel()["profiles"]
        assert host.panel("grant", profile="developer", kind=kind, fingerprint=other["fingerprint"], enabled=True)["ok"]
    return developer


@pytest.mark.parametrize("mode", ["april"])
def test_an_error_is_counted_from_any_save_until_it_is_fixed(host: Host) -> None:
    host.grant("semantic")
    (host.root / ".a0proj").mkdir()
    (host.root / ".a0proj" / "skill.py").write_text(BROKEN)
    (host.root / ".a0proj" / "project.json").write_text("{}")
    (host.root / "new.py").write_text(BROKEN)  # this host sends no event
    eventually(lambda: confirmed_errors(host) == {"new.py": 1}, "the user's error")
    assert [(each["name"], each["files"]) for each in host.panel("languages")["result"]["languages"]] == [("python", 3)]

    host.write("unrelated.py", SOUND)
    assert host.panel()["problems"]["errors"] == 1, "a stale error still counts"
    eventually(lambda: confirmed_errors(host) == {"new.py": 1}, "its renewal")

    developer = allow_developer(host, "semantic")
    developer.use("code_inspect", action="diagnostics", path="new.py")
    host.agent.delegate("other")
    runtime = host.shim("runtime").current()
    runtime.release(lambda session: session.agent is developer)
    eventually(lambda: confirmed_errors(host) == {"new.py": 1}, "the error, after its last finder has left")

    (host.root / "new.py").unlink()
    eventually(lambda: confirmed_errors(host) == {}, "no error")


def test_the_user_acts_on_a_subordinates_work_and_no_other_agent_does(host: Host) -> None:
    host.configure(debug_targets={"app": {"type": "python", "program": "main.py", "stop_on_entry": True}})
    host.grant("semantic")
    developer = allow_developer(host, "semantic", "debug")
    developer.use("code_propose", **RENAME)
    developer.use("debug_launch", target="app", wait_seconds=90)
    status = host.panel()
    (proposal,), (session,) = status["proposals"], status["debuggers"]
    assert proposal["agent"] == session["agent"] == "developer (A1)"

    apply = {"tool": "code_apply", "args": {"proposal_id": proposal["id"]}, "owner": proposal["owner"]}
    assert "not_found" in host.agent.use("code_apply", proposal_id=proposal["id"]).message
    stranger = {"context_id": host.chats("shop").id}
    assert host.api({**stranger, "operation": "tool", **apply})["code"] == "not_found"
    assert host.api(stranger)["proposals"] == []

    stop = {"action": "stop", "session_id": session["session_id"]}
    assert (
        host.panel("tool", tool="debug_control", args=stop, owner=session["owner"])["result"]["state"] == "terminated"
    )
    assert host.panel("tool", **apply)["result"]["status"] == "applied"

    # Undo is the user's in any chat, and stays the owner's among agents.
    assert "not_found" in host.agent.use("code_apply", proposal_id=proposal["id"], undo=True).message
    (edit,) = host.api({**stranger, "operation": "applied"})["result"]["edits"]
    assert (edit["id"], sorted(edit["files"])) == (proposal["id"], ["cart.py", "main.py"])
    undo = {**stranger, "operation": "undo", "args": {"id": edit["id"]}}
    host.tool_policy.blocked.add("plugin:code_intelligence:code_apply")
    assert host.api(undo)["code"] == "blocked"
    host.tool_policy.blocked.clear()
    assert host.api(undo)["result"]["status"] == "undone"
    assert (host.root / "cart.py").read_text() == SOUND
    assert host.panel("applied")["result"]["edits"] == []
    assert host.api(undo)["result"]["code"] == host.panel("undo", args={"id": "../x"})["result"]["code"] == "not_found"


def test_a_damaged_server_leads_to_repair(host: Host, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    pyright = Path(host.panel()["tools"]["versions"]["pyright"]["path"])
    copy = shutil.copytree(pyright, tmp_path / "tools" / pyright.name)
    largest = max(copy.rglob("*.js"), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:100_000])
    monkeypatch.setenv("CODEINTEL_TOOLS", str(copy.parent))
    host.shim("runtime").current().stop()
    host.grant("semantic")

    (python,) = host.panel("languages")["result"]["languages"]
    assert (python["ready"], python["damaged"]) == (False, True)
    host.shim("runtime").current().stop()
    told = host.agent.use("code_inspect", action="diagnostics", path="cart.py").message
    assert f"{largest.name} has changed" in told
    assert "press Repair" in told
    assert "last words" not in told
    tools = host.panel()["tools"]
    assert largest.name in tools["versions"]["pyright"]["damage"]
    assert (tools["model"]["installed"], "CODEINTEL_OFFLINE" in tools["model"]["reason"]) == (False, True)

"""The tools as the model and the panel call them, and what keeps them from running."""

import asyncio
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from hosting import REPOSITORY, SOUND, Host

APP = {"type": "python", "program": "main.py"}


def refusal(host: Host, tool: str = "code_inspect", **args: Any) -> dict[str, str]:
    response = host.agent.use(tool, **(args or {"action": "status"}))
    assert not response.break_loop
    failure = json.loads(response.message)
    assert failure["status"] == "unavailable"
    return failure


def panel_tool(host: Host, tool: str, **args: Any) -> dict[str, Any]:
    reply = host.panel("tool", tool=tool, args=args)
    assert reply["ok"], reply
    assert reply["result"].get("status") != "unavailable", reply
    return reply["result"]


def test_each_declared_tool_has_its_file_its_grant_and_a_prompt_with_its_schema(host: Host, binary: Path) -> None:
    prompts = runpy.run_path(str(REPOSITORY / "plugin" / "release" / "prompts.py"))
    tools = json.loads(subprocess.run([binary, "schema"], capture_output=True, check=True).stdout)
    assert {tool["name"]: tool["grant"] for tool in tools} == host.shim("calls").GRANT_OF
    assert {path.stem for path in (host.folder / "tools").glob("*.py")} == {tool["name"] for tool in tools}
    for tool in tools:
        prompt = prompts["prompt_path"](tool).read_text()
        assert prompt == prompts["with_schema"](tool), "run: make prompts"
        assert prompt.startswith(f"### {tool['name']}\n")
        assert re.match(r"Use it (when|after|in place of) .{1,480}\n", prompt.partition("\n")[2]), (
            "later hosts show no more"
        )
        assert "{{" not in prompt, "the host would read this as a template"
        (example,) = map(json.loads, re.findall(r'(?m)^\{"tool_name".*', prompt))
        assert example["tool_name"] == tool["name"]
        schema = tool["input_schema"]
        assert set(schema.get("required") or []) <= example["tool_args"].keys() <= schema["properties"].keys()
        assert (
            host.modules.load_class(host.folder / "tools" / f"{tool['name']}.py", host.tool.Tool).tool_name
            == tool["name"]
        )


@pytest.mark.parametrize("mode", ["april", "july"])
def test_navigate_rename_apply_and_undo(host: Host) -> None:
    assert refusal(host)["code"] == "not_granted"
    host.grant("semantic")
    assert "main.py" in host.agent.use("code_inspect:references", path="cart.py", line="1", column="5").message

    preview = host.agent.use(
        "code_propose", action="rename", path="cart.py", symbol="total", new_name="due_now"
    ).message
    (proposal,) = host.panel()["workspace"]["proposals"]
    assert proposal["id"] in preview
    stranger = host.chats("shop").agent0
    assert "not_found" in stranger.use("code_apply", proposal_id=proposal["id"]).message
    assert (host.root / "cart.py").read_text() == SOUND

    host.agent.use("code_apply", proposal_id=proposal["id"])
    assert "due = due_now(prices)" in (host.root / "main.py").read_text()
    (change,) = (call["data"] for point, call in host.extension.fired if point == "workdir_file_mutation_after")
    assert (change["action"], sorted(change["paths"])) == ("edit", [f"{host.root}/cart.py", f"{host.root}/main.py"])
    assert panel_tool(host, "code_apply", proposal_id=proposal["id"], undo=True)["status"] == "undone"
    assert (host.root / "cart.py").read_text() == SOUND


def test_a_debugged_program_gets_its_secret_masked_and_nothing_of_the_frameworks(
    host: Host, monkeypatch: pytest.MonkeyPatch
) -> None:
    framework = host.base / "venv-a0"
    (framework / "bin").mkdir(parents=True)
    (framework / "bin" / "python3").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "prefix", str(framework))
    monkeypatch.setenv("VIRTUAL_ENV", str(framework))
    monkeypatch.setenv("PATH", str(framework / "bin"), prepend=":")
    monkeypatch.setenv("API_KEY_OPENAI", "a model key")
    monkeypatch.setattr(host.shim("environment"), "USER_PYTHON", Path(sys.executable))
    host.secrets.values["SHOP_KEY"] = 'hunter"two\\é'
    (host.root / "main.py").write_text(
        "import os, sys\n"
        "print('key', os.environ['KEY'], os.environ.get('API_KEY_OPENAI'), 'venv-a0' in str(os.environ))\n"
        "print(sys.executable)\n"
    )
    host.configure(debug_targets={"app": {**APP, "env_secrets": {"KEY": "shop_key"}}}, servers={})
    host.grant("semantic", "debug")

    told = host.agent.use("debug_launch", target="app", wait_seconds=90).message
    (session,) = host.panel()["workspace"]["debuggers"]
    output = panel_tool(host, "debug_inspect", action="output", session_id=session["session_id"])["output"]
    assert "key §§secret(SHOP_KEY) None False" in told
    assert output == f"key §§secret(SHOP_KEY) None False\n{sys.executable}\n"

    host.tool_policy.blocked.add("plugin:code_intelligence:debug_inspect")
    assert host.panel()["workspace"]["debuggers"] == []
    assert session["session_id"] not in host.agent.use("code_inspect", action="status").message


def test_secrets_are_masked_in_the_panels_review_and_errors(host: Host) -> None:
    host.secrets.values["SHOP_KEY"] = "hunter-two"
    host.configure(debug_targets={"app": {**APP, "args": ["hunter-two"]}})
    assert host.panel()["scope"]["debug_targets"]["app"]["args"] == ["§§secret(SHOP_KEY)"]
    host.configure(**{"hunter-two": 1})
    assert "§§secret(SHOP_KEY)" in host.panel()["error"]


def test_a_long_call_leaves_the_chats_loop_free(host: Host) -> None:
    gate = host.root / "gate"
    (host.root / "main.py").write_text(
        "import os, time\nopen('started', 'w').close()\n"
        "while not os.path.exists('gate'):\n    time.sleep(0.05)\nprint('through')\n"
    )
    host.configure(debug_targets={"app": APP})
    host.grant("debug")

    async def scene() -> str:
        call = asyncio.create_task(host.agent.process_tool("debug_launch", {"target": "app", "wait_seconds": 90}))
        while not (host.root / "started").exists() and not call.done():
            await asyncio.sleep(0.05)
        gate.touch()
        return (await call).message

    assert "through" in host.extension.run(scene())


def test_policy_binds_the_model_and_the_panel_and_a_broken_policy_denies(host: Host) -> None:
    host.grant("semantic")
    host.tool_policy.blocked.add("plugin:code_intelligence:code_apply")
    assert refusal(host, "code_apply", proposal_id="e1")["code"] == "blocked"
    assert host.panel("tool", tool="code_apply", args={"proposal_id": "e1"})["code"] == "blocked"
    status = host.panel()
    assert status["blocked"] == ["code_apply"]
    assert "workspace" in status

    host.tool_policy.broken = True
    assert refusal(host)["code"] == "blocked"
    assert "workspace" not in host.panel()


def test_remote_execution_and_a_disabled_plugin_start_nothing(host: Host) -> None:
    host.runtime.dockerized = False
    assert "unsupported execution location" in refusal(host)["reason"]
    assert "unsupported execution location" in host.panel("setup", confirm=True)["error"]
    host.runtime.dockerized = True
    host.plugins.toggles["shop", ""] = False
    assert host.panel()["code"] == refusal(host)["code"] == "disabled"
    assert not host.processes()


def test_a_grant_covers_only_what_was_reviewed(host: Host) -> None:
    seen = host.panel()["scope"]
    assert not any(seen[f"{kind}_trusted"] for kind in ("semantic", "debug", "evaluate", "project"))
    host.grant("semantic")
    host.configure(debug_targets={"app": APP})
    assert (
        host.panel("grant", kind="debug", fingerprint=seen["fingerprint"], enabled=True)["code"] == "stale_fingerprint"
    )
    now = host.panel()["scope"]
    assert not now["semantic_trusted"]
    assert "debug_targets" in " ".join(now["changed"])
    assert now["config"]["post_edit_wait_ms"] == 750, "saved settings lie over the defaults"

    host.grant("semantic")
    assert not host.panel("grant", kind="semantic", fingerprint=now["fingerprint"], enabled="true")["scope"][
        "semantic_trusted"
    ]


def test_debug_any_program_holds_for_one_root_and_keeps_the_grants(host: Host) -> None:
    host.grant("semantic", "debug")
    for enabled in (True, False):
        scope = host.panel("debug_any_program", fingerprint=host.panel()["scope"]["fingerprint"], enabled=enabled)[
            "scope"
        ]
        assert scope["debug_any_program"] is enabled
        assert (scope["semantic_trusted"], scope["debug_trusted"], scope["evaluate_trusted"]) == (True, True, False)
        assert ("due 7" in host.agent.use("debug_launch", program="main.py", wait_seconds=90).message) is enabled
        elsewhere = host.api({"context_id": host.chats().id})["scope"]
        assert not elsewhere["debug_any_program"]


def test_status_leaves_a_missing_workdir_alone_and_granting_creates_it(host: Host) -> None:
    host.chat.project = None
    scope = host.panel()["scope"]
    assert (scope["workspace_kind"], scope["project"]) == ("workdir", None)
    assert refusal(host)["code"] == "no_workspace"
    assert not Path(scope["root"]).exists()
    host.grant("semantic")
    assert Path(scope["root"]).is_dir()
    assert host.panel()["scope"]["semantic_trusted"]


def test_the_panels_views_keep_to_grants_the_root_and_secrets(host: Host) -> None:
    def source(path: str, line: int = 1) -> dict[str, Any]:
        return host.panel("source", args={"path": path, "line": line})["result"]

    assert host.panel("languages")["code"] == source("cart.py")["code"] == "not_granted"
    host.grant("semantic", "debug")
    (host.root / "run.sh").write_text("echo hello\n")
    languages = host.panel("languages")["result"]["languages"]
    assert [(language["name"], language["files"]) for language in languages] == [("python", 2), ("bash", 1)]
    assert languages[0]["ready"]

    host.secrets.values.update(SHOP_KEY="hunter-two", PEM="first half\nsecond half")
    (host.root / "long.py").write_bytes(b"pass\r\n" * 99 + b"key = 'hunter-two'\r\n")
    shown = source("long.py", 100)
    assert (shown["first_line"], shown["line_count"]) == (40, 100)
    assert shown["source"] == "pass\n" * 60 + "key = '§§secret(SHOP_KEY)'"
    assert source("long.py", 101)["code"] == "bad_position"
    (host.root / "key.py").write_text("# first half\nsecond half\n")
    assert source("key.py")["code"] == "unsupported"
    assert source(str(host.folder / "hooks.py"))["code"] == "outside_root"


def test_bad_panel_requests_are_refused_by_name(host: Host) -> None:
    chat = {"context_id": host.chat.id}
    for request, named in [
        ([], "JSON object"),
        ({}, "context_id"),
        ({"context_id": "gone"}, "does not exist"),
        ({**chat, "operation": ["grant"]}, "operation"),
        ({**chat, "operation": "tool", "tool": "../grants/debug"}, "tool must be"),
        ({**chat, "operation": "grant", "kind": "everything"}, "kind"),
        ({**chat, "operation": "grant", "kind": "debug", "enabled": True}, "review"),
        ({**chat, "profile": "../other"}, "profile"),
        ({**chat, "operation": "setup"}, "confirm"),
        ({**chat, "operation": "recover", "choice": "keep", "journal": "--all"}, "journal"),
        ({"operation": "validate", "settings": {"python": "python3"}}, "python"),
    ]:
        reply = host.api(request)
        assert reply["ok"] is False
        assert named in reply["error"]
    assert list(host.chats.chats) == [host.chat.id]

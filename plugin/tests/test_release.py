"""Whatever ends a chat's right to its servers and debuggers ends them."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from hosting import Host, eventually

ENDINGS: dict[str, Callable[[Host], object]] = {
    "chat removed": lambda host: host.chats.remove(id=host.chat.id),
    "chat reset": lambda host: host.chat.reset(),
    "chat lost with no event": lambda host: host.chats.chats.clear(),
    "project changed": lambda host: setattr(host.chat, "project", None),
    "disabled": lambda host: host.plugins.toggle_plugin("code_intelligence", False),
    "disabled with no event": lambda host: host.plugins.toggles.update({("shop", ""): False}),
    "settings changed": lambda host: host.configure(idle_seconds=60),
    "blocked": lambda host: host.tool_policy.blocked.add("plugin:code_intelligence:code_inspect"),
    "another plugin reloaded": lambda host: host.plugins.after_plugin_change(["other"], python_change=True),
    "reloaded with no event": lambda host: host.modules.purge_namespace("usr.plugins"),
    "uninstalled": lambda host: host.plugins.call_plugin_hook("uninstall"),
}


def start_server(host: Host) -> None:
    host.grant("semantic")
    host.agent.use("code_inspect", action="diagnostics", path="cart.py")
    assert host.processes("pyright")


@pytest.mark.parametrize("ending", ENDINGS)
def test_no_process_is_left(host: Host, ending: str) -> None:
    # Servers are slow to start and end with the sidecar, so one runs for each way in which that is stopped.
    if ending in ("disabled", "another plugin reloaded", "uninstalled"):
        start_server(host)
    else:
        host.grant("semantic")
        host.agent.use("code_inspect", action="status")
        assert host.processes("--lease-stdin")
    ENDINGS[ending](host)
    eventually(lambda: not host.processes(), "the end of the server and the sidecar")


def test_a_chat_takes_its_server_along_while_the_sidecar_serves_another(host: Host) -> None:
    start_server(host)
    host.root.with_name("other").mkdir()
    removed, host.chat = host.chat, host.chats("other")
    host.grant("semantic")
    host.agent.use("code_inspect", action="status")
    host.chats.remove(removed.id)
    eventually(lambda: not host.processes("pyright"), "the server's end")
    assert host.processes("--lease-stdin")


def test_revoking_and_stopping_end_what_they_cover(host: Host) -> None:
    host.configure(debug_targets={"app": {"type": "python", "program": "main.py", "stop_on_entry": True}})
    start_server(host)
    host.grant("debug")
    host.agent.use("debug_launch", target="app")
    assert host.processes("debugpy")
    host.grant("debug", enabled=False)
    eventually(lambda: not host.processes("debugpy"), "the debugger's end")

    for end in (lambda: host.panel("close"), lambda: host.grant("semantic", enabled=False)):
        start_server(host)
        end()
        eventually(lambda: not host.processes("pyright"), "the server's end")


def test_events_about_others_leave_the_session_and_a_reload_keeps_the_grant(host: Host) -> None:
    start_server(host)
    (session,) = host.shim("runtime").current().sessions()
    host.chats.remove(host.chats("shop").id)
    host.plugins.toggle_plugin("code_intelligence", False, "another project")
    host.plugins.after_plugin_change(["_memory"], False)
    host.agent.use("code_inspect", action="status")
    assert host.shim("runtime").current().sessions() == [session]

    host.modules.purge_namespace("usr.plugins")
    assert "total" in host.agent.use("code_inspect", action="symbols", path="cart.py").message
    assert not session.sidecar.is_running()
    assert len(host.processes("--lease-stdin")) == 1


def test_killing_the_host_ends_everything(host: Host) -> None:
    script = (
        "import sys, pathlib, hosting\n"
        "host = hosting.Host(pathlib.Path(sys.stdin.readline().rstrip()), 'april')\n"
        "host.grant('semantic')\n"
        "host.agent.use('code_inspect', action='diagnostics', path='cart.py')\n"
        "print(flush=True)\n"
        "sys.stdin.read()\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parent, **pipes) as other:
        print(host.base, file=other.stdin, flush=True)
        other.stdout.readline()
        assert host.processes("pyright")
        other.kill()
    eventually(lambda: not host.processes(), "the end of the server and the sidecar")

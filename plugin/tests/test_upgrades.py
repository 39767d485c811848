"""Stored files of other versions, and a newer shim that meets an older sidecar."""

import fcntl
import json
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from hosting import PROGRAM, REPOSITORY, SOUND, Host, eventually


@contextmanager
def half_applied(host: Host) -> Iterator[None]:
    """A rename that has written cart.py and waits at main.py."""
    host.grant("semantic")
    # A file with a second name is written in place, and a lease holds up whoever opens it for that.
    os.link(host.root / "main.py", host.base / "second name")
    rename = {"action": "rename", "symbol": "total", "new_name": "amount"}
    proposal = host.panel("tool", tool="code_propose", args=rename)["result"]
    (session,) = host.shim("runtime").current().sessions()
    handler = signal.signal(signal.SIGIO, signal.SIG_IGN)
    with (host.root / "main.py").open() as leased:
        fcntl.fcntl(leased, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        host.shim("threads").background(session.ask, "tools/code_apply", {"proposal_id": proposal["id"]})
        eventually(lambda: fcntl.fcntl(leased, fcntl.F_GETLEASE) == fcntl.F_UNLCK, "the apply to reach main.py")
        assert "amount" in (host.root / "cart.py").read_text()
        yield
    signal.signal(signal.SIGIO, handler)
    assert not session.sidecar.is_running()


@pytest.mark.parametrize("way", ["update", "reload"])
def test_an_apply_that_is_stuck_when_the_shim_is_replaced_is_rolled_back(host: Host, way: str) -> None:
    host.shim("sidecar")._STOP_SECONDS = 0.1
    with half_applied(host):
        if way == "update":
            host.plugins.call_plugin_hook("pre_update")
            host.plugins.call_plugin_hook("install")
        else:
            host.modules.purge_namespace("usr.plugins")
        status = host.panel()
    assert (status["scope"]["semantic_trusted"], status["recovery"]) == (True, [])
    assert [(host.root / name).read_text() for name in ("cart.py", "main.py")] == [SOUND, PROGRAM]


def test_files_replaced_without_the_install_hook_bring_their_own_sidecar(host: Host, binary: Path) -> None:
    host.grant("semantic")
    host.shim("runtime").close()
    older = host.folder / ".runtime" / "bin" / "codeintel"
    older.write_text('#!/bin/sh\necho \'{"url": "", "token": "", "version": "0.0.1"}\'\nexec cat\n')
    status = host.panel()
    assert (status["scope"]["semantic_trusted"], status["tools"]["sidecar"]["outdated"]) == (True, False)
    assert older.stat().st_size == binary.stat().st_size


def test_stored_profiles_open_whole_and_a_newer_file_is_kept(host: Host) -> None:
    profiles, path = host.shim("profiles"), host.folder / ".runtime" / "profiles.json"
    samples = REPOSITORY / "testdata" / "formats"
    assert (samples / f"profiles-{profiles._VERSION}.json").exists()
    for sample in samples.glob("profiles-*.json"):
        shutil.copy(sample, path)
        assert profiles.of_root("/project") == {"developer": {"refused": ["debug"], "debug_any_program": True}}

    newer = json.dumps({"version": 99, "roots": []})
    path.write_text(newer)
    reply = host.panel()
    assert (reply["code"], "format 99" in reply["error"]) == ("invalid_config", True)
    with pytest.raises(Exception, match="format 99"):
        profiles.note_refusal("/project", "developer", "debug")
    assert path.read_text() == newer

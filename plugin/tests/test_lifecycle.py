"""The release ZIP, install, update, Repair and uninstall."""

import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest
import yaml

from hosting import REPOSITORY, Host


def works(host: Host) -> bool:
    """Whether a granted tool reaches the sidecar. It starts no server."""
    return "monitor" in host.panel("tool", tool="code_inspect", args={"action": "status"}).get("result", {})


@pytest.fixture
def checkout(empty_host: Host, binary: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Host:
    """A Git install before its hook runs. Its `go` copies the sidecar that the tests built, or fails on request."""
    folder = empty_host.folder
    for name in ("plugin", "webui"):
        shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("tests", "__pycache__"))
    for name in ("plugin.yaml", "hooks.py", "go.mod", ".gitignore"):
        shutil.copy(REPOSITORY / name, folder)
    subprocess.run("git init -q && git add .", shell=True, cwd=folder, check=True)
    go = tmp_path / "path" / "go"
    go.parent.mkdir()
    go.write_text(
        '#!/bin/sh\n[ "$1" = version ] && echo go version go9.0.0 && exit\n'
        '[ -n "$BUILD_FAILS" ] && echo "main.go:1: syntax error" >&2 && exit 1\n'
        f'while [ "$1" != -o ]; do shift; done\ncp "{binary}" "$2"\n'
    )
    go.chmod(0o755)
    monkeypatch.setenv("PATH", str(go.parent), prepend=os.pathsep)
    return empty_host


def test_the_zip_holds_real_files_and_no_state(release_zip: Path) -> None:
    with zipfile.ZipFile(release_zip) as archive:
        names = [name.removeprefix("code_intelligence/") for name in archive.namelist()]
    assert [name for name in names if name.endswith("plugin.yaml")] == ["plugin.yaml"]
    assert {"hooks.py", "default_config.yaml", "api/command.py", "LICENSE", "webui/thumbnail.png"} <= set(names)
    assert not [name for name in names if re.search(r"(^|/)\.|__pycache__|\.pyc$|config\.json$|/tests/", name)]


def test_the_catalogue_entry_keeps_the_catalogues_limits() -> None:
    text = (REPOSITORY / "plugin/release/index.yaml").read_text()
    entry = yaml.safe_load(text)
    assert len(text) <= 2000
    assert len(entry["title"]) <= 50
    assert len(entry["description"]) <= 500
    assert len(entry["tags"]) <= 5
    assert (REPOSITORY / "webui" / "thumbnail.png").stat().st_size <= 20_000


def test_enabling_downloads_and_grants_nothing(
    empty_host: Host, unzip: Callable[[], None], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delenv("CODEINTEL_OFFLINE")
    monkeypatch.delenv("CODEINTEL_TOOLS")
    unzip()
    empty_host.plugins.toggle_plugin("code_intelligence", True)
    empty_host.write("cart.py", "x = 1\n")
    status = empty_host.panel()
    assert not status["scope"]["semantic_trusted"]
    assert (status["tools"]["installed"], status["tools"]["versions"]) == (False, {})


def test_state_lies_where_the_hosts_watcher_does_not_look_and_goes_with_the_plugin(host: Host) -> None:
    host.grant("semantic")
    state = (host.folder / ".runtime").resolve()
    assert not state.is_relative_to(host.folder.parent)
    assert (state.stat().st_mode & 0o777, (state / "grants.json").stat().st_mode & 0o777) == (0o700, 0o600)
    host.plugins.call_plugin_hook("uninstall")
    assert host.panel()["code"] == "disabled", "a poll before the host deletes the folder"
    assert not state.exists()
    assert not host.processes()


def test_grants_do_not_outlive_a_folder_deleted_by_hand(host: Host, unzip: Callable[[], None]) -> None:
    host.grant("semantic")
    shutil.rmtree(host.folder)
    unzip()
    host.plugins.call_plugin_hook("install")
    assert not host.panel()["scope"]["semantic_trusted"]


@pytest.mark.parametrize("links", [True, False])
def test_a_git_install_and_its_updates(checkout: Host, links: bool, monkeypatch: pytest.MonkeyPatch) -> None:
    def no_link(*_: object, **__: object) -> None:
        raise PermissionError("this mount has no links")

    def update(old: str, new: str) -> None:
        checkout.plugins.call_plugin_hook("pre_update")
        assert not checkout.processes()
        assert not checkout.cache.entries
        for name in ("shim/review.py", "default_config.yaml"):
            path = checkout.folder / "plugin" / name
            path.write_text(path.read_text().replace(old, new))
        checkout.plugins.call_plugin_hook("install")

    if not links:
        monkeypatch.setattr(Path, "symlink_to", no_link)
    checkout.plugins.call_plugin_hook("install")
    checkout.grant("semantic")
    assert works(checkout)
    assert (checkout.folder / "tools").is_symlink() is links
    untracked = ["git", "ls-files", "--others", "--modified", "--exclude-standard"]
    assert subprocess.run(untracked, cwd=checkout.folder, capture_output=True, check=True).stdout == b""

    update('"local"', '"updated"')
    assert checkout.panel()["scope"]["execution_location"] == "updated"
    assert works(checkout), "an update keeps the grants"

    monkeypatch.setenv("BUILD_FAILS", "1")
    with pytest.raises(Exception, match="syntax error"):
        update("# Empty", "# If empty")
    assert "# If empty" in (checkout.folder / "default_config.yaml").read_text()
    assert works(checkout)
    assert checkout.panel()["tools"]["sidecar"]["outdated"]
    monkeypatch.delenv("BUILD_FAILS")
    assert not checkout.panel("setup", confirm=True)["tools"]["sidecar"]["outdated"]


def test_a_failed_first_install_leaves_no_state(checkout: Host, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("BUILD_FAILS", "1")
    with pytest.raises(Exception, match="could not be built"):
        checkout.plugins.call_plugin_hook("install")
    assert sorted(path.name for path in (checkout.base / "usr").iterdir()) == ["plugins", "projects"]


def test_go_is_taken_from_goproxy_only_if_it_matches_its_pin(
    checkout: Host, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    golang = checkout.shim("golang")
    version = f"v0.0.1-go{golang.GO_VERSION}.{golang.this_platform()}"
    served = tmp_path / "proxy" / "golang.org" / "toolchain" / "@v" / f"{version}.zip"
    served.parent.mkdir(parents=True)
    go = tmp_path / "path" / "go"
    with zipfile.ZipFile(served, "w") as archive:
        archive.writestr(f"golang.org/toolchain@{version}/bin/go", go.read_text())
    go.write_text("#!/bin/sh\necho go version go1.9.7\n")
    monkeypatch.setenv("GOPROXY", f"{(tmp_path / 'empty').as_uri()},{(tmp_path / 'proxy').as_uri()},off")

    output = tmp_path / "built"
    with pytest.raises(Exception, match="does not match its pinned checksum"):
        golang.build(output, print)
    assert not output.exists()
    monkeypatch.setitem(golang.GO_SUMS, golang.this_platform(), golang.module_hash(served))
    golang.build(output, print)
    assert output.exists()


def test_the_pinned_go_is_the_modules_and_hashes_are_go_sums(checkout: Host, monkeypatch: pytest.MonkeyPatch) -> None:
    golang = checkout.shim("golang")
    monkeypatch.undo()
    assert f"\ngo {golang.GO_VERSION}\n" in (REPOSITORY / "go.mod").read_text()
    listing = ["go", "mod", "download", "-json", "github.com/spf13/cobra"]
    module = yaml.safe_load(
        subprocess.run(listing, cwd=REPOSITORY, capture_output=True, check=True).stdout.expandtabs()
    )
    assert golang.module_hash(Path(module["Zip"])) == module["Sum"]


@pytest.mark.parametrize("hook", ["pre_update", "uninstall"])
def test_an_unresolved_journal_blocks_until_the_user_resolves_it(host: Host, hook: str) -> None:
    journal = host.folder / ".runtime" / "recovery" / "0123456789abcdef-e0123456789"
    journal.parent.mkdir(exist_ok=True)
    journal.write_text("cut short")
    (journal.parent / ".DS_Store").touch()
    with pytest.raises(Exception, match="interrupted edit"):
        host.plugins.call_plugin_hook(hook)
    assert journal.read_text() == "cut short"

    (finding,) = host.panel()["recovery"]
    assert host.panel("recover", journal=finding["id"], choice="keep")["recovery"] == []
    host.plugins.call_plugin_hook(hook)


def test_a_mount_that_executes_nothing_still_runs_the_sidecar(host: Host) -> None:
    (host.folder / ".runtime" / "bin" / "codeintel").chmod(0o600)
    assert host.panel()["ok"]
    spare = host.shim("binary").spare()
    assert spare.exists()
    host.plugins.call_plugin_hook("uninstall")
    assert not spare.exists()


def test_repair_replaces_a_sidecar_that_cannot_start(host: Host) -> None:
    (host.folder / ".runtime" / "bin" / "codeintel").write_text("damaged")
    reply = host.panel()
    assert (reply["code"], "Repair" in reply["error"]) == ("sidecar_failed", True)
    assert host.panel("setup", confirm=True)["job"]["state"] == "done"


def test_a_failed_download_is_reported_by_install_update_and_repair(
    empty_host: Host, unzip: Callable[[], None], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delenv("CODEINTEL_TOOLS")
    unzip()
    empty_host.plugins.call_plugin_hook("install")
    (notice,) = empty_host.notification.sent
    assert (notice["type"], "not ready" in notice["message"]) == ("error", True)
    with pytest.raises(Exception, match="could not be prepared"):
        empty_host.plugins.call_plugin_hook("install")
    reply = empty_host.panel("setup", confirm=True)
    assert (reply["ok"], reply["job"]["state"]) == (False, "failed")
    assert "CODEINTEL_OFFLINE" in reply["error"]

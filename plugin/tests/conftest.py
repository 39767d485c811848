import os
import platform
import re
import runpy
import subprocess
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from hosting import PROGRAM, REPOSITORY, SOUND, Host, eventually


@pytest.fixture(scope="session")
def binary(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The real sidecar, with its pinned tools in CODEINTEL_TOOLS."""
    folder = tmp_path_factory.mktemp("build")
    path = folder / f"codeintel-linux-{'arm64' if platform.machine() == 'aarch64' else 'amd64'}"
    version = re.findall(r"(?m)^version: (\S+)", (REPOSITORY / "plugin.yaml").read_text())[0]
    build = ["go", "build", "-ldflags", f"-s -w -X main.version={version}", "-o", str(path), "./cmd/codeintel"]
    subprocess.run(build, cwd=REPOSITORY, check=True)
    os.environ.setdefault("CODEINTEL_TOOLS", str(REPOSITORY / ".cache" / "tools"))
    subprocess.run([path, "tools", "install"], env={**os.environ, "CODEINTEL_HOME": str(folder / "home")}, check=True)
    return path


@pytest.fixture(scope="session")
def release_zip(binary: Path) -> Path:
    archive, notices = binary.with_name("release.zip"), binary.with_name("notices.txt")
    notices.touch()
    runpy.run_path(str(REPOSITORY / "plugin" / "release" / "package.py"))["write"](
        archive, notices, [binary], zipfile.ZIP_STORED
    )
    return archive


@pytest.fixture
def mode() -> str:
    """Tests of what differs between the host's versions parametrize this."""
    return "november"


@pytest.fixture
def empty_host(tmp_path: Path, mode: str, monkeypatch: pytest.MonkeyPatch) -> Iterator[Host]:
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("CODEINTEL_OFFLINE", "1")
    host = Host(tmp_path / "a 0", mode)
    yield host
    warnings = host.print_style.warnings
    host.processes()
    host.close()
    eventually(lambda: not host.processes(), "the end of every process")
    assert not warnings


@pytest.fixture
def unzip(empty_host: Host, release_zip: Path) -> Callable[[], None]:
    def extract() -> None:
        with zipfile.ZipFile(release_zip) as archive:
            archive.extractall(empty_host.folder.parent)  # like the host, this drops the modes

    return extract


@pytest.fixture
def host(empty_host: Host, unzip: Callable[[], None]) -> Host:
    """A host with the plugin installed from the ZIP, a small project, and nothing granted."""
    unzip()
    empty_host.plugins.call_plugin_hook("install")
    (empty_host.root / "cart.py").write_text(SOUND)
    (empty_host.root / "main.py").write_text(PROGRAM)
    return empty_host

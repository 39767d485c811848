"""Builds the sidecar from a checkout, with the machine's Go or else a pinned one."""

import base64
import hashlib
import os
import platform
import re
import shutil
import subprocess
import tempfile
import urllib.request
import zipfile
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.parse import unquote, urlsplit, urlunsplit

from . import folders
from .refusal import Refusal

Progress = Callable[[str], None]

GO_VERSION = "1.26.8"
# The go.sum hashes of the module golang.org/toolchain.
GO_SUMS = {
    "linux-amd64": "h1:ZOmGe1OnfREDMIdb1Qi4G9JSuDPBLGExZMQ4nis1RXM=",
    "linux-arm64": "h1:sYL/O6MqS68ML0kjsQ36WoYIpJqkw60TxizWUYUKQMc=",
}
_GO_SITE = "https://go.dev/dl/mod"
_BUILD_SECONDS = 3600


def this_platform() -> str:
    machine = platform.machine().lower()
    return f"{platform.system().lower()}-" + {"x86_64": "amd64", "aarch64": "arm64"}.get(machine, machine)


def build(output: Path, progress: Progress) -> None:
    env = {**os.environ, "CGO_ENABLED": "1", "GOTOOLCHAIN": "local", "GOWORK": "off", "GOOS": "", "GOARCH": ""}
    if not any(shutil.which(name) for name in [*env.get("CC", "").split()[:1], "gcc", "clang"]):
        raise Refusal("build_failed", "building the sidecar needs a C compiler; install gcc, or use the release ZIP")
    with tempfile.TemporaryDirectory(prefix="codeintel-build-") as scratch:
        go = _machine_go(env)
        if go is None:
            go = _unpack(_pinned_archive(progress), Path(scratch))
            # A machine without Go is left without Go's caches.
            env = {"GOPATH": f"{scratch}/path", "GOCACHE": f"{scratch}/cache", **env, "GOROOT": ""}
            env["XDG_CONFIG_HOME"] = f"{scratch}/config"
        progress("Building the sidecar; this takes a few minutes")
        flags = [
            "-trimpath",
            "-modcacherw",
            "-buildvcs=false",
            "-ldflags",
            f"-s -w -X main.version={folders.version()}",
        ]
        done = subprocess.run(
            [go, "build", *flags, "-o", output, "./cmd/codeintel"],
            cwd=folders.PLUGIN,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_BUILD_SECONDS,
            check=False,
        )
    if done.returncode:
        said = "\n".join(line for line in done.stderr.splitlines() if not line.startswith("go: downloading"))
        raise Refusal("build_failed", f"the sidecar could not be built: {said[-1000:]}")


def _machine_go(env: dict[str, str]) -> str | None:
    """The go on PATH, unless it is older than go.mod asks."""
    go = shutil.which("go")
    if go is None:
        return None
    said = subprocess.run([go, "version"], env=env, capture_output=True, text=True, check=False).stdout
    wanted = (folders.PLUGIN / "go.mod").read_text(encoding="utf-8")
    return go if _release(said, r"\bgo") >= _release(wanted, r"(?m)^go ") else None


def _release(text: str, prefix: str) -> list[int]:
    found = re.search(prefix + r"(\d+(?:\.\d+)+)", text)
    return [int(part) for part in found[1].split(".")] if found else []


def _pinned_archive(progress: Progress) -> Path:
    expected = GO_SUMS.get(this_platform())
    if expected is None:
        raise Refusal("build_failed", f"no Go is pinned for {this_platform()}; install Go {GO_VERSION} or later")
    name = f"v0.0.1-go{GO_VERSION}.{this_platform()}.zip"
    archive = folders.make_state() / "go-toolchain.zip"
    if module_hash(archive) == expected:
        return archive
    problems = []
    for source in _sources():
        progress(f"Downloading Go {GO_VERSION}")
        try:
            _download(f"{source}/golang.org/toolchain/@v/{name}", archive)
            if module_hash(archive) == expected:
                return archive
            problem = "the download does not match its pinned checksum"
        except (OSError, HTTPException, ValueError) as error:
            problem = str(error)
        problems.append(f"{urlsplit(source).hostname or source}: {problem}")
        archive.unlink(missing_ok=True)
    raise Refusal(
        "build_failed",
        f"Go {GO_VERSION} could not be fetched ({'; '.join(problems) or 'GOPROXY is off'}); "
        "set GOPROXY, install Go, or use the release ZIP",
    )


def _sources() -> list[str]:
    sources = []
    for entry in re.split(r"[,|]", os.environ.get("GOPROXY") or "direct"):
        source = entry.strip().rstrip("/")
        if source == "off":
            break
        if source:
            sources.append(_GO_SITE if source == "direct" else source if "://" in source else f"https://{source}")
    return sources


def _download(url: str, path: Path) -> None:
    parts = urlsplit(url)
    login, _, address = parts.netloc.rpartition("@")
    request = urllib.request.Request(urlunsplit(parts._replace(netloc=address)))
    if login:
        request.add_unredirected_header("Authorization", "Basic " + base64.b64encode(unquote(login).encode()).decode())
    with urllib.request.urlopen(request, timeout=60) as response, path.open("wb") as file:
        shutil.copyfileobj(response, file)


def module_hash(archive: Path) -> str:
    """A module ZIP's hash as go.sum writes it, or "" if the file is no ZIP."""
    summary = hashlib.sha256()
    try:
        with zipfile.ZipFile(archive) as module:
            for name in sorted(module.namelist()):
                summary.update(f"{hashlib.sha256(module.read(name)).hexdigest()}  {name}\n".encode())
    except Exception:  # a damaged ZIP raises errors of many unrelated types
        return ""
    return "h1:" + base64.b64encode(summary.digest()).decode()


def _unpack(archive: Path, scratch: Path) -> str:
    shutil.unpack_archive(archive, scratch, "zip")
    (root,) = scratch.glob("golang.org/toolchain@*")
    # A module ZIP keeps no modes, and may hold no go.mod below its root.
    for program in [*root.glob("bin/*"), *root.glob("pkg/tool/*/*")]:
        program.chmod(0o755)
    for renamed in root.rglob("_go.mod"):
        shutil.copyfile(renamed, renamed.with_name("go.mod"))
    return str(root / "bin" / "go")

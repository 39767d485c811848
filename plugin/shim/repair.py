"""Repair and language installs: one download job at a time, whose progress the panel polls."""

import threading
import uuid
from concurrent.futures import Future

from . import binary, folders, runtime
from .refusal import Json, Refusal
from .threads import background

_lock = threading.Lock()


def progress() -> Json | None:
    """The latest job: `id`, `title`, `state` (running, done or failed), each tool's last of `steps`, `reason`."""
    job = runtime.anchor.get("job")
    return {**job, "steps": list(job["steps"].values())} if job else None


def start(languages: list[str] | None = None) -> Future[None]:
    """Repairs everything, or installs the tools of these languages."""
    with _lock:
        if runtime.anchor.get("job", {}).get("state") == "running":
            raise Refusal("busy", "tools are being downloaded already; wait for that to end")
        title = f"Install {', '.join(languages)}" if languages else "Repair"
        job = {"id": uuid.uuid4().hex, "title": title, "state": "running", "steps": {}, "reason": ""}
        runtime.anchor["job"] = job
    return background(_run, job, languages)


def _run(job: Json, languages: list[str] | None) -> None:
    def report(step: Json) -> None:
        job["steps"] = {**job["steps"], step.get("tool", ""): step}

    try:
        if not languages:
            runtime.close()
            if not _sidecar_is_sound():
                binary.prepare(lambda detail: report({"tool": "sidecar", "stage": "building", "detail": detail}))
                report({"tool": "sidecar", "stage": "installed"})
                runtime.close()
        last: Json = {}
        with runtime.current().sidecar() as sidecar:
            route, body = ("install", {"languages": languages}) if languages else ("repair", {})
            for last in sidecar.stream(f"/v1/toolchain/{route}", body):
                if not last.get("done"):
                    report(last)
        if not last.get("done") or last.get("reason"):
            raise Refusal("tool_missing", last.get("reason") or "the sidecar stopped before it finished; try again")
    except Exception as error:
        job.update(reason=Refusal.of(error).reason, state="failed")
    else:
        job.update(state="done")


def _sidecar_is_sound() -> bool:
    try:
        with runtime.current().sidecar() as sidecar:
            return sidecar.version == folders.version() and not binary.is_outdated()
    except Refusal:
        return False

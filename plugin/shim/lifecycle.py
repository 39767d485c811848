"""Install, update and uninstall. A failed refresh keeps what worked, and no journal is ever deleted."""

from . import binary, folders, host, journals, runtime
from .refusal import Refusal

_DOWNLOAD_SECONDS = 3600


def install() -> None:
    first = not folders.has_state()
    folders.UNINSTALLED.unlink(missing_ok=True)
    try:
        folders.make_state()
        folders.link_host_entries()
        binary.prepare(print)
    except Exception:
        if first and not journals.files():  # the host deletes the plugin's folder now
            _remove_state()
        raise
    finally:
        runtime.close()

    done = binary.run(binary.runnable(), "tools", "install", seconds=_DOWNLOAD_SECONDS)
    if done.returncode:
        reason = f"Its language tools could not be prepared: {(done.stderr.strip().splitlines() or ['?'])[-1]}"
        if not first:
            raise Refusal("tool_missing", f"The plugin was updated and keeps its earlier tools. {reason}")
        # Raising would delete the plugin, and with it the Repair button that finishes the job.
        host.point_to_setup(host.masked(None, f"The plugin is not ready yet. {reason}"), failed=True)


def pre_update() -> None:
    _stop_unless_journals("updated")
    host.forget_hooks()


def uninstall() -> None:
    _stop_unless_journals("removed")
    _remove_state()


def _stop_unless_journals(verb: str) -> None:
    runtime.close()
    journals.unresolved()
    if left := journals.files():
        raise Refusal(
            "recovery_required",
            f"Code Intelligence cannot be {verb} while it holds the only originals of an interrupted edit "
            f"({', '.join(map(str, left))}). Resolve it in the panel's Edits tab, or run: "
            f"CODEINTEL_HOME={folders.state()} {folders.state()}/bin/codeintel recover",
        )


def _remove_state() -> None:
    folders.UNINSTALLED.touch()
    runtime.close()
    folders.remove(binary.spare())
    folders.remove(folders.state())

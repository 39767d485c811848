"""What the user reviews in Setup, and the grants given there. No tool reaches this module."""

import hashlib
import json
import os
import tempfile
from dataclasses import asdict
from typing import Any

from . import host, profiles, runtime
from .refusal import Json, Refusal
from .session import Session

KINDS = ("semantic", "debug", "evaluate", "project")


def current(agent: host.Agent, scope: host.Scope) -> Json:
    if os.path.isdir(scope.root):
        return runtime.with_session(agent, scope, Session.review)
    # Looking must not create the folder, and the sidecar can fingerprint only one that exists.
    fingerprint = hashlib.sha256(json.dumps(asdict(scope), sort_keys=True).encode()).hexdigest()
    return {"fingerprint": fingerprint, "grants": {}, "config": scope.config}


def describe(scope: host.Scope, review: Json) -> Json:
    """The `scope` of the panel's API."""
    config = review["config"]
    notes = profiles.of_root(scope.root).get(scope.profile, {})
    return {
        "project": scope.project,
        "workspace_kind": "project" if scope.project else "workdir",
        "workspace_label": scope.project or "Working folder",
        "root": scope.root,
        "root_exists": os.path.isdir(scope.root),
        "execution_location": "local",
        "profile": scope.profile,
        "fingerprint": review["fingerprint"],
        **{f"{kind}_trusted": bool(review["grants"].get(kind)) for kind in KINDS},
        "refused": [kind for kind in notes.get("refused", []) if not review["grants"].get(kind)],
        **{key: config.get(key) or "" for key in ("python", "node")},
        **{key: config.get(key) or {} for key in ("servers", "adapters", "debug_targets")},
        "debug_any_program": bool(config.get("debug_any_program")),
        "debug_any_program_here": bool(notes.get("debug_any_program")),
        "config": config,
        "project_config": review.get("project_config"),
        "executables": review.get("executables") or [],
        "changed": review.get("changed") or [],
    }


def other_profiles(agent: host.Agent, scope: host.Scope) -> list[Json]:
    """The scopes of the other profiles that have asked for something on this root."""
    described = []
    for profile in sorted(profiles.of_root(scope.root).keys() - {scope.profile}):
        try:
            other = host.admit(agent, profile=profile)
            described.append(describe(other, current(agent, other)))
        except Refusal as refusal:
            described.append({"profile": profile, "error": refusal.reason})
    return described


def _as_reviewed(agent: host.Agent, scope: host.Scope, fingerprint: Any) -> Json:
    review = current(agent, scope)
    if fingerprint != review["fingerprint"]:
        raise Refusal("stale_fingerprint", "the settings changed since you reviewed them; review them again")
    return review


def grant(agent: host.Agent, scope: host.Scope, kind: Any, fingerprint: Any, *, enabled: bool) -> None:
    if kind not in KINDS:
        raise Refusal("invalid_argument", f"kind must be one of {', '.join(KINDS)}")
    _as_reviewed(agent, scope, fingerprint)
    if not os.path.isdir(scope.root):
        if not enabled:
            return
        os.makedirs(scope.root)
        fingerprint = current(agent, scope)["fingerprint"]
    runtime.with_session(agent, scope, lambda session: session.grant(kind, fingerprint, enabled=enabled))
    refused = profiles.of_root(scope.root).get(scope.profile, {}).get("refused", [])
    profiles.note(scope.root, scope.profile, refused=[other for other in refused if other != kind])


def allow_any_program(agent: host.Agent, scope: host.Scope, fingerprint: Any, *, enabled: bool) -> None:
    """Sets debug_any_program for this root and profile alone. The grants carry over if nothing else changed."""
    before = _as_reviewed(agent, scope, fingerprint)
    profiles.note(scope.root, scope.profile, debug_any_program=enabled)
    scope = host.admit(agent, profile=scope.profile)
    after = current(agent, scope)
    if _apart_from_any_program(before) == _apart_from_any_program(after):
        for kind, given in before["grants"].items():
            if given != after["grants"].get(kind):
                grant(agent, scope, kind, after["fingerprint"], enabled=given)


def _apart_from_any_program(review: Json) -> list[Any]:
    reviewed = [review.get(key) for key in ("root", "scope", "executables", "project_config")]
    return [{**review["config"], "debug_any_program": None}, *reviewed]


def validate(settings: Any) -> None:
    """Has the sidecar judge settings before the host saves them."""
    with runtime.current().sidecar() as sidecar, tempfile.TemporaryDirectory() as root:
        request = {"root": root, "owner": "settings", "config": host.effective_config(settings)}
        sidecar.call("DELETE", "/v1/contexts/" + sidecar.call("POST", "/v1/contexts", request)["id"])

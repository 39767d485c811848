"""Tells the user when edits are not being checked, once for each time that checking stops."""

from . import host, runtime
from .refusal import Refusal
from .session import Session

# The user chose these states, so they need no remark after each write.
_CHOSEN = frozenset({"disabled", "blocked", "unsupported_location", "not_granted", "no_workspace", "manual"})
# _CHECKING, or the last reason that this agent's chat was given for the lack of it.
_STATE = "_code_intelligence_state"
_CHECKING = "checking"


def checking(agent: host.Agent) -> None:
    agent.data[_STATE] = _CHECKING


def not_checking(agent: host.Agent, refusal: Refusal, *, edited: bool) -> str:
    """Tells the chat, if this is news. Returns the reason for the model, or "" if the user wants no checks."""
    was_checking = agent.data.get(_STATE) == _CHECKING
    if refusal.code not in _CHOSEN:
        if was_checking:  # a shell's edits are not known here, so waiting for an edit could mean silence
            _tell(agent, f"Edits cannot be checked for errors now: {refusal.reason}.")
        return refusal.reason
    if refusal.code not in ("not_granted", "no_workspace"):
        if was_checking:
            _tell(agent, f"Edits are no longer checked for errors: {refusal.reason}.")
        return ""
    scope = host.admit(agent)
    place = f"project {scope.project}" if scope.project else "the working folder"
    opening = f"Edits by profile {scope.profile} in {place} are"
    changed = runtime.with_session(agent, scope, Session.review)["changed"] if refusal.code == "not_granted" else []
    if changed:
        what = "; ".join(changed)
        _tell(agent, f"{opening} no longer checked for errors, since {what}. Review that in Setup, and allow it again.")
        return f"access is off since {what}; the user can allow it again in the panel's Setup tab"
    if was_checking or edited:
        # The notification is for the first chat alone, lest a user who never allows it meet one in each.
        noticed = runtime.anchor.setdefault("noticed", set())
        is_first = (scope.root, scope.profile) not in noticed
        noticed.add((scope.root, scope.profile))
        _tell(agent, f"{opening} not checked for errors until you allow it in Setup.", notify=is_first or was_checking)
    return ""


def _tell(agent: host.Agent, message: str, *, notify: bool = True) -> None:
    if agent.data.get(_STATE) == message:
        return
    agent.data[_STATE] = message
    shown = host.masked(agent, message)
    host.tell_chat(agent, "edits are not checked", shown)
    if notify:
        host.point_to_setup(shown)

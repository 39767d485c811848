"""The one kind of failure that the shim expects."""

from typing import Any

Json = dict[str, Any]

_REASON_LIMIT = 500


class Refusal(Exception):
    """A failure with a stable code, and a reason that names the next step."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code
        self.reason = reason

    @classmethod
    def of(cls, error: Exception) -> "Refusal":
        if isinstance(error, cls):
            return error
        return cls("internal", f"{type(error).__name__}: {error}")


def failure(code: str, masked_reason: str) -> Json:
    """The failure object of a tool. The reason is cut here, so its secrets must be masked already."""
    return {"status": "unavailable", "code": code, "reason": masked_reason[:_REASON_LIMIT]}

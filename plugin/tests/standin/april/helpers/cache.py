from typing import Any

entries: dict[tuple[str, str], Any] = {}


def remove(area: str, key: str) -> None:
    entries.pop((area, key), None)

"""Describes a value deeply enough to see it change, and the same way in every run.

As in the debugger, none of the program's code runs. Each part gets an equal share of the
room, so that one large part hides no other.
"""

from __future__ import annotations

import itertools
import sys
import types

from . import codeintel_arrays as arrays
from . import codeintel_values as values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ROOM = 1000
DEEPEST = 6
LONGEST_TEXT = 2000
CUT = "…+"

# Types go by their identity, since a metaclass may define equality.
NUMBERS = frozenset(map(id, (bool, int, float, type(None))))
DEFINITIONS = (type, types.ModuleType, *values.CALLABLES)
LEAVES = (*values.SCALARS, *DEFINITIONS, types.GeneratorType, types.CoroutineType, types.FrameType)
CONTAINERS = tuple(values.BRACKETS)
# The insides of these packages' objects are machinery, and differ from run to run.
OPAQUE = frozenset(
    "_io _pytest _thread asyncio concurrent logging multiprocessing pluggy socket ssl threading weakref".split()  # noqa: SIM905
)
# The same holds for what unittest keeps in a test case.
HARNESS_FIELDS = frozenset(("_outcome", "_cleanups", "_subtest", "_type_equality_funcs", "_testMethodDoc"))


class Snapshots:
    """Counts its work, so that the tracer can bound that without a clock."""

    def __init__(self) -> None:
        self.work = 0

    def of(self, value: object, room: int = ROOM, within: tuple[int, ...] = ()) -> str:
        self.work += 1
        try:
            return repr(value) if id(type(value)) in NUMBERS else self.describe(value, room, within)
        except RecursionError:
            raise
        except (AttributeError, LookupError, RuntimeError, TypeError, ValueError):
            return f"<{values.class_name(value)} {CUT}>"

    def describe(self, value: Any, room: int, within: tuple[int, ...]) -> str:
        cls = type(value)
        if cls is str or cls is bytes or cls is bytearray:
            limit = min(LONGEST_TEXT, max(100, 10 * room))
            return repr(value) if len(value) <= limit else f"{repr(value[:limit]).rstrip(')')[:-1]}{CUT}{len(value) - limit}'"
        if id(value) in within:
            return "<cycle>"
        if issubclass(cls, CONTAINERS):
            return self.container(value, room, (*within, id(value)))
        self.work += 10
        name, enum = values.class_name(value), sys.modules.get("enum")
        if issubclass(cls, (*LEAVES, *values.TEXTS, getattr(enum, "Enum", ()))) or values.is_plain(value):
            return values.describe(value)
        if text := arrays.summary(value, name, min(room, 100), lambda item: self.of(item, 1, (*within, id(value)))):
            return text.replace("...]", f"{CUT}]")
        module = values.of_class(cls, "__module__")
        if issubclass(cls, BaseException):
            arguments = BaseException.__dict__["args"].__get__(value)
            return f"{name}({self.joined([('', item) for item in arguments], room, (*within, id(value)))})"
        if type(module) is str and module.partition(".")[0] in OPAQUE:
            return f"<{name}>"
        fields = [(f"{key}=", item) for key, item, _ in values.parts(value) if key not in HARNESS_FIELDS]
        return f"{name}({self.joined(fields, room // 2, (*within, id(value)))})" if fields else f"<{name}>"

    def joined(self, parts: list[tuple[str, object]], room: int, within: tuple[int, ...]) -> str:
        if len(within) > DEEPEST or room < 1:
            return f"{CUT}{len(parts)}" if parts else ""
        shown = parts[: max(room, 8)]
        texts = [label + self.of(item, room // len(shown), within) for label, item in shown]
        return ", ".join(texts + [f"{CUT}{len(parts) - len(shown)}"] * (len(shown) < len(parts)))

    def container(self, value: Any, room: int, within: tuple[int, ...]) -> str:
        self.work += 4
        base = values.base_among(value, CONTAINERS)
        length = base.__len__(value)
        count = 0 if len(within) > DEEPEST or room < 1 else min(length, max(room, 8))
        share = room // max(count, 1)
        items = list(itertools.islice(dict.items(value) if base is dict else base.__iter__(value), count))
        if base is dict:
            texts = [f"{self.of(key, max(share, 2), within)}: {self.of(item, share, within)}" for key, item in items]
        elif NUMBERS.issuperset(map(id, map(type, items))):
            self.work += count // 8
            texts = list(map(repr, items))
        else:
            texts = [self.of(item, share, within) for item in items]
        if base is set or base is frozenset:
            if not length:
                return f"{values.class_name(value)}()"
            texts.sort(key=lambda text: (len(text), text))
        if count < length:
            texts.append(f"{CUT}{length - count}")
        brackets = values.BRACKETS[base]
        text = brackets[0] + ", ".join(texts) + ("," if base is tuple and length == 1 else "") + brackets[1]
        return text if type(value) is base and base in (list, tuple, set, dict) else f"{values.class_name(value)}({text})"

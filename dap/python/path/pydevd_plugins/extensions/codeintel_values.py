"""Describes values without running the program's code.

No repr, property, __getattr__, __len__ or __class__ of the program's classes is
used: printing a Django query set would run a query. That rules out isinstance too,
which asks for __class__.
"""

from __future__ import annotations

import collections
import itertools
import os
import sys
import types

from . import codeintel_arrays as arrays

TYPE_CHECKING = False  # a traced program loads this too, and typing is slow to load
if TYPE_CHECKING:
    from typing import Any, Iterator

LONGEST_TEXT = 4000
LONGEST_INNER_TEXT = 100
WIDEST_INT_BITS = 4000
# How many parts are shown at each depth.
PARTS_SHOWN = (20, 6)

SCALARS = (bool, int, float, complex, type(None), range, type(...), type(NotImplemented))
TEXTS = (str, bytes, bytearray)
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", collections.deque: "[]", dict: "{}"}
# Standard modules whose classes print themselves without asking anything of the program's.
PLAIN_MODULES = ("datetime", "decimal", "fractions", "ipaddress", "pathlib", "re", "uuid", "zoneinfo")
CALLABLES = (types.FunctionType, types.BuiltinFunctionType, types.MethodType, types.MethodWrapperType)


def of_class(cls: type, name: str) -> Any:
    """Reads a class's attribute past any metaclass."""
    return type.__dict__[name].__get__(cls)


def class_name(value: object) -> str:
    return str(of_class(type(value), "__name__"))


def base_among(value: object, bases: Any) -> Any:
    return next((base for base in bases if issubclass(type(value), base)), None)


def attributes(value: object) -> dict[str, object]:
    """The data that an object stores, in its dictionary and in its slots."""
    found: dict[str, object] = {}
    for cls in of_class(type(value), "__mro__"):
        for name, member in list(of_class(cls, "__dict__").items()):
            try:
                if name == "__dict__" and type(member) in (types.GetSetDescriptorType, types.MemberDescriptorType):
                    found.update((key, item) for key, item in member.__get__(value).items() if type(key) is str)
                elif type(member) is types.MemberDescriptorType and not name.startswith("__"):
                    found[name] = member.__get__(value)
            except (AttributeError, TypeError):
                pass  # an empty slot
    return found


def parts(value: Any) -> Iterator[tuple[object, object, bool]]:
    """Yields the key and value of each part, and whether it is an attribute."""
    if (items := arrays.parts(value)) is not None:
        yield from ((key, item, False) for key, item in items)
        return
    base = base_among(value, BRACKETS)
    if base is dict:
        yield from ((key, item, False) for key, item in dict.items(value))
    elif base is not None:
        yield from ((index, item, False) for index, item in enumerate(base.__iter__(value)))
    elif issubclass(type(value), BaseException):
        yield "args", BaseException.__dict__["args"].__get__(value), True
    for name, item in attributes(value).items():
        if not (name.startswith("__") and name.endswith("__")):
            yield name, item, True


def has_parts(value: object) -> bool:
    return not is_plain(value) and next(parts(value), None) is not None


def is_plain(value: object) -> bool:
    cls = type(value)
    if any(cls is plain for plain in SCALARS + TEXTS):
        return True
    module = of_class(cls, "__module__")
    if type(module) is not str or module.partition(".")[0] not in PLAIN_MODULES:
        return False
    # A zone of the program's own would be asked to print itself.
    zone = getattr(value, "tzinfo", None)
    return zone is None or is_plain(zone)


def describe(value: Any, depth: int = 0) -> str:
    try:
        return _describe(value, depth)
    except Exception:
        return f"<{class_name(value)}>"


def _describe(value: Any, depth: int) -> str:
    name = class_name(value)
    enum = sys.modules.get("enum")
    if enum and issubclass(type(value), enum.Enum):
        return f"{name}.{attributes(value)['_name_']}"
    if text := _describe_array(value, name, depth):
        return text
    if base := base_among(value, TEXTS):
        return _describe_text(value, base, depth)
    if base := base_among(value, SCALARS):
        if base is int and int.bit_length(value) > WIDEST_INT_BITS:
            return f"<int of {int.bit_length(value)} bits>"
        return str(base.__repr__(value))
    if is_plain(value):
        return repr(value)
    if issubclass(type(value), type):
        return f"<class {of_class(value, '__qualname__')}>"
    if issubclass(type(value), types.ModuleType):
        return f"<module {describe(attributes(value).get('__name__'))}>"
    if type(value) is types.MethodType:
        return describe(value.__func__)
    if base_among(value, CALLABLES + (types.GeneratorType, types.CoroutineType)):
        return f"<{name} {value.__qualname__}>"
    if base := base_among(value, BRACKETS):
        text = _describe_collection(value, base, depth)
        return text if type(value) is base and base in (list, tuple, set, dict) else f"{name}({text})"
    if issubclass(type(value), BaseException):
        return _describe_exception(value, depth)
    return _describe_object(value, depth)


def _describe_array(value: object, name: str, depth: int) -> str | None:
    count = PARTS_SHOWN[depth] // 2 if depth < len(PARTS_SHOWN) else 0
    return arrays.summary(value, name, count, lambda item: describe(item, depth + 1))


def traceback_of(error: object) -> Any:
    return BaseException.__dict__["__traceback__"].__get__(error)


def _describe_exception(error: object, depth: int) -> str:
    arguments = BaseException.__dict__["args"].__get__(error)[: PARTS_SHOWN[-1]]
    shown = ", ".join(describe(item, depth + 1) for item in arguments) if depth <= len(PARTS_SHOWN) else "..."
    text, entry = f"{class_name(error)}({shown})", traceback_of(error)
    while entry is not None and entry.tb_next is not None:
        entry = entry.tb_next
    if entry is None:
        return text
    return f"{text} raised at {os.path.basename(entry.tb_frame.f_code.co_filename)}:{entry.tb_lineno}"


def _describe_text(value: Any, base: Any, depth: int) -> str:
    limit, length = LONGEST_INNER_TEXT if depth else LONGEST_TEXT, base.__len__(value)
    text = repr(base.__getitem__(value, slice(limit)))
    return text if length <= limit else f"{text.rstrip(')')[:-1]}... (length {length})"


def _describe_collection(value: Any, base: Any, depth: int) -> str:
    length = base.__len__(value)
    if base is set and not length:
        return "set()"
    limit = min(length, PARTS_SHOWN[depth] if depth < len(PARTS_SHOWN) else 0)
    shown = [
        f"{describe(key, depth + 1)}: {describe(item, depth + 1)}" if base is dict else describe(item, depth + 1)
        for key, item, _ in itertools.islice(parts(value), limit)
    ]
    if length > limit:
        shown.append(f"... {length} items")
    opening, closing = BRACKETS[base][0], BRACKETS[base][1]
    return opening + ", ".join(shown) + ("," if base is tuple and length == 1 == limit else "") + closing


def _describe_object(value: object, depth: int) -> str:
    fields = [(str(key), item) for key, item, _ in parts(value)]
    if not fields or depth >= len(PARTS_SHOWN):
        return f"<{class_name(value)}>"
    public = [field for field in fields if not field[0].startswith("_")] or fields
    shown = [f"{key}={describe(item, depth + 1)}" for key, item in public[: PARTS_SHOWN[depth]]]
    if len(shown) < len(fields):
        shown.append("...")
    return f"{class_name(value)}({', '.join(shown)})"

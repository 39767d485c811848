"""Describes the arrays and tables of NumPy and pandas, whose data lies in no attribute.

Only those libraries' own code runs: a subclass is read through its base, and nothing is imported.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # a traced program loads this too, and typing is slow to load
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

    Describe = Callable[[object], str]

COLUMNS_SHOWN = 12


def library_class(value: object, module: str, name: str) -> Any:
    """The library's class of this name, if the value is an instance of it."""
    cls: Any = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return cls if issubclass(type(cls), type) and issubclass(type(value), cls) else None


def plain_array(value: object) -> Any:
    cls = library_class(value, "numpy", "ndarray")
    return None if cls is None else cls.view(value, cls)


def is_pandas_sequence(value: object) -> bool:
    """Whether it is an index or a column's data, of one of pandas' own types."""
    is_index = library_class(value, "pandas", "Index")
    is_data = library_class(value, "pandas.api.extensions", "ExtensionArray")
    return bool(is_index or is_data) and type(value).__module__.startswith("pandas")


def table_of(value: object) -> Any:
    """What holds the data of a DataFrame or a Series."""
    if library_class(value, "pandas", "DataFrame") or library_class(value, "pandas", "Series"):
        return object.__getattribute__(value, "__dict__").get("_mgr")
    return None


def scalar(value: Any) -> Any:
    """The Python number or text in one of NumPy's. A date or a record is better as its text."""
    generic = library_class(value, "numpy", "generic")
    if generic is None:
        return value
    held = generic.__array__(value)
    return held.item() if held.dtype.kind in "biufcSU" and held.dtype.char not in "gG" else str(held)


def first_values(items: Any, count: int, describe: Describe) -> str:
    if plain_array(items) is None and not is_pandas_sequence(items):
        return "[...]"  # an array type of the program's own
    flat = items if plain_array(items) is None else items.flat
    shown = [describe(scalar(item)) for item in flat[:count]]
    return "[" + ", ".join(shown + ["..."] * (items.size > count)) + "]"


def columns_of(table: Any) -> Iterator[tuple[object, Any]]:
    return ((label, table.iget_values(index)) for index, label in enumerate(table.axes[0]))


def summary(value: object, name: str, count: int, describe: Describe) -> str | None:
    """The shape, the type and the first values, or None for a value of another kind."""
    if "numpy" not in sys.modules:
        return None
    if library_class(value, "numpy", "generic"):
        return f"{name}({describe(scalar(value))})"
    if library_class(value, "pandas._libs.tslibs.timestamps", "Timestamp") is type(value):
        return f"{name}({library_class(value, 'datetime', 'datetime').isoformat(value)})"
    if is_pandas_sequence(value):
        data: Any = value
        return f"{name}(length={len(data)}, dtype={data.dtype}, {first_values(data, count, describe)})"
    if library_class(value, "numpy.ma", "MaskedArray"):
        name += "[mask not applied]"
    if (array := plain_array(value)) is not None:
        return f"{name}(shape={array.shape}, dtype={array.dtype}, {first_values(array, count, describe)})"
    table = table_of(value)
    if table is None:
        return None
    if len(table.axes) == 1:
        data = table.internal_values()
        return f"{name}(length={len(data)}, dtype={data.dtype}, {first_values(data, count, describe)})"
    width, height = table.shape
    columns = [column for column, _ in zip(columns_of(table), range(COLUMNS_SHOWN))]
    kinds = [f"{describe(label)}: {data.dtype}" for label, data in columns] + ["..."] * (width > len(columns))
    starts = [first_values(data, max(3, count // 4), describe) for _, data in columns]
    return f"{name}(shape=({height}, {width}), columns={{{', '.join(kinds)}}}, by column: {', '.join(starts)})"


def parts(value: object) -> Iterator[tuple[object, object]] | None:
    """An array's rows, a table's columns or a column's values, or None for a value of another kind."""
    if (array := plain_array(value)) is not None:
        return enumerate(array if array.ndim else ())
    if is_pandas_sequence(value):
        sequence: Any = value
        return enumerate(sequence)
    table = table_of(value)
    if table is None:
        return None
    return zip(table.axes[0], table.internal_values()) if len(table.axes) == 1 else columns_of(table)

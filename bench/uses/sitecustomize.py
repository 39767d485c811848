"""Records which line of the project calls which of its functions. Python imports this at start."""

import atexit
import inspect
import os
import sys
import threading
from types import CodeType, FrameType

ROOT = os.getcwd() + os.sep
# The first step of these is taken by whoever consumes them, and not by their caller.
RESUMED = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

calls: set[tuple[str, int, CodeType, bool]] = set()


def is_variable(callee: CodeType, caller: CodeType) -> bool:
    """Reports whether the callee's name is, in the caller, only that of a parameter or a variable."""
    name = callee.co_name
    return name in caller.co_varnames and name not in caller.co_names and callee not in caller.co_consts


def record(frame: FrameType, event: str, _argument: object) -> None:
    """Takes each entry into a function."""
    caller = frame.f_back
    if event == "call" and caller and frame.f_code.co_filename.startswith(ROOT):
        held = is_variable(frame.f_code, caller.f_code)
        calls.add((caller.f_code.co_filename, caller.f_lineno, frame.f_code, held))


def save() -> None:
    """Appends the caller's file and line, and the function's file, first line and name, and is_variable."""
    sys.setprofile(None)
    with open(os.environ["RECORDED_CALLS"], "a", encoding="utf-8") as output:
        for path, line, code, held in calls:
            is_function = code.co_flags & inspect.CO_OPTIMIZED and not code.co_name.startswith("<")
            if path.startswith(ROOT) and is_function and not code.co_flags & RESUMED:
                callee = f"{code.co_filename.removeprefix(ROOT)}\t{code.co_firstlineno}\t{code.co_name}"
                output.write(f"{path.removeprefix(ROOT)}\t{line}\t{callee}\t{held}\n")


atexit.register(save)
threading.setprofile(record)
sys.setprofile(record)

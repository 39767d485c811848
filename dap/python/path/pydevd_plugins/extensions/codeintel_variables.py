"""Replaces how pydevd lists variables: a page at a time, and with no code run."""

from __future__ import annotations

import itertools
import types
from typing import Any, Iterator

from _pydevd_bundle import pydevd_api
from _pydevd_bundle import pydevd_suspended_frames as frames
from _pydevd_bundle._debug_adapter import pydevd_base_schema, pydevd_schema
from _pydevd_bundle.pydevd_comm_constants import CMD_RETURN
from _pydevd_bundle.pydevd_constants import RETURN_VALUES_DICT
from _pydevd_bundle.pydevd_net_command import NetCommand
from _pydevd_bundle.pydevd_utils import ScopeRequest

from . import codeintel_values as values

DEFINITIONS = (type, type(annotations), types.ModuleType, *values.CALLABLES)
# What pytest's rewritten assertions and pydevd itself leave in a frame.
INTERNAL_PREFIXES = ("@py", "_pydev", "__pydevd")


def frame_parts(frame: Any, scope: str) -> Iterator[tuple[str, object, str | None]]:
    names = frame.f_globals if scope == "globals" else frame.f_locals
    top_level = names is frame.f_globals
    for name, value in list(names.items()):
        if name == RETURN_VALUES_DICT:
            yield from ((f"(return) {function}", result, None) for function, result in value.items())
        elif type(name) is not str or name.startswith(INTERNAL_PREFIXES) or (name[:2] == name[-2:] == "__"):
            continue
        elif not (top_level and values.base_among(value, DEFINITIONS)):
            yield name, value, name


def object_parts(parent: Any, start: int) -> Iterator[tuple[str, object, str | None]]:
    for key, value, is_attribute in itertools.islice(values.parts(parent.value), start, None):
        name = str(key) if is_attribute else values.describe(key, 1)
        access = f".{name}" if is_attribute else f"[{name}]"
        yield name, value, parent.evaluate_name and parent.evaluate_name + access


def children(parent: Any, scope: Any, start: int = 0) -> Iterator[Any]:
    if type(parent) is frames._FrameVariable:
        found: Any = itertools.islice(frame_parts(parent.frame, scope.scope if scope else "locals"), start, None)
    else:
        found = object_parts(parent, start)
    for name, value, expression in found:
        yield frames._ObjectVariable(parent.py_db, name, value, parent._register_variable, False, expression, parent.frame)


def send_variables(debugger: Any, request: Any) -> None:
    arguments = request.arguments
    reference, scope = arguments.variablesReference, None
    if type(reference) is ScopeRequest:
        reference, scope = reference.variable_reference, reference
    try:
        parent = debugger.suspended_frames_manager.get_variable(reference)
        page = itertools.islice(children(parent, scope, arguments.start or 0), arguments.count or None)
        reply: dict[str, Any] = {"body": pydevd_schema.VariablesResponseBody([child.get_var_data() for child in page])}
    except Exception as error:
        reply = {"body": pydevd_schema.VariablesResponseBody([]), "success": False, "message": values.describe(error)}
    response = pydevd_base_schema.build_response(request, kwargs=reply)
    debugger.writer.add_command(NetCommand(CMD_RETURN, 0, response, is_json=True))


def install() -> None:
    printed_data = frames._AbstractVariable.get_var_data

    def data(self: Any, fmt: Any = None, context: str | None = None, **options: Any) -> Any:
        value = self.value
        # Whoever evaluates an expression has agreed to run code, and wants its repr.
        if context == "repl" and type(value).__repr__ is not object.__repr__:  # type: ignore[comparison-overlap]
            text = printed_data(self, fmt, context, **options)["value"]
        else:
            text = values.describe(value)
        reference = self.get_variable_reference() if values.has_parts(value) else 0
        return {
            "name": self.name,
            "value": text,
            "type": values.class_name(value),
            "evaluateName": self.evaluate_name or "",
            "variablesReference": reference,
        }

    def listed(self: Any, fmt: Any = None, scope: Any = None) -> Iterator[Any]:
        return children(self, scope)

    frames._AbstractVariable.get_var_data = data
    frames._ObjectVariable.get_children_variables = frames._FrameVariable.get_children_variables = listed
    pydevd_api.internal_get_variable_json = send_variables

"""Stops at a breakpoint whose condition raises, and says why. pydevd would take it for false."""

from __future__ import annotations

import builtins
from typing import Any

from _pydevd_bundle.pydevd_additional_thread_info import set_additional_thread_info
from _pydevd_bundle.pydevd_net_command import NetCommand
from _pydevd_bundle.pydevd_net_command_factory_json import NetCommandFactoryJson

from . import codeintel_values as values

# Why the condition failed at which a thread is about to stop, by the identity of the thread's record.
failures: dict[int, str] = {}


def explain(error: Exception) -> str:
    name = values.class_name(error)
    is_builtin = vars(builtins).get(name) is type(error)
    return f"{name}: {error}" if is_builtin else values.describe(error)


def install(debugger_class: Any) -> None:
    def is_met(debugger: Any, info: Any, point: Any, frame: Any) -> bool:
        if point.handle_hit_condition(frame):
            return True
        try:
            # One namespace, since a comprehension in the condition sees only its globals.
            return bool(point.condition and eval(point.condition, {**frame.f_globals, **frame.f_locals}))
        except Exception as error:
            failure = f"the breakpoint's condition failed: {explain(error)}"
        if point.is_logpoint:
            debugger.writer.add_command(debugger.cmd_factory.make_io_message(f"line {point.line}: {failure}\n", 2))
            return False
        failures[id(info)] = failure
        return True

    plain_event = NetCommandFactoryJson.make_thread_suspend_single_notification

    def event(factory: Any, debugger: Any, thread_id: Any, thread: Any, *args: Any, **kwargs: Any) -> Any:
        command = plain_event(factory, debugger, thread_id, thread, *args, **kwargs)
        failure = failures.pop(id(set_additional_thread_info(thread)), None)
        if failure is None:
            return command
        command.as_dict["body"]["description"] = failure
        return NetCommand(command.id, 0, command.as_dict, is_json=True)

    debugger_class.handle_breakpoint_condition = is_met
    NetCommandFactoryJson.make_thread_suspend_single_notification = event

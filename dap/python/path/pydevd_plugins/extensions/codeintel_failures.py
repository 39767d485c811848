"""Stops where a test failed.

A runner catches the exception, so it is never uncaught; and stopping whenever one
leaves the project's code would also stop at every skip and expected error. So the
runner's own verdict is awaited, and the stop is made on the traceback's frames.
"""

from __future__ import annotations

import importlib.util
import sys
from typing import Any, Callable

from _pydevd_bundle import pydevd_frame_utils as frame_utils
from _pydevd_bundle.pydevd_constants import get_global_debugger

from . import codeintel_values as values


def stop_at(exc_info: Any) -> None:
    debugger = get_global_debugger()
    if debugger is None or exc_info is None:
        return
    _, error, entry = exc_info
    # The debugger lists the frames of an exception's context after its own.
    borrowed = type(error) is AssertionError and error.__context__ is None
    if borrowed:
        error.__context__ = kept_exception(entry)
    try:
        debugger.trigger_exception_handler(tuple(exc_info))
    finally:
        if borrowed:
            error.__context__ = None


def kept_exception(entry: Any) -> Any:
    """Finds an exception that a harness caught and handed to the test, as in result.exception."""
    found = None
    while entry is not None:
        if entry.tb_frame.f_code.co_name.startswith("test"):
            for local in list(entry.tb_frame.f_locals.values()):
                for value in (local, values.attributes(local).get("exception")):
                    if issubclass(type(value), Exception) and values.traceback_of(value) is not None:
                        found = value
        entry = entry.tb_next
    return found


def patch_unittest(module: Any) -> None:
    def stopping(method: Any) -> Any:
        def report(self: Any, *args: Any) -> Any:
            stop_at(args[-1])
            return method(self, *args)

        return report

    for name in ("addError", "addFailure", "addSubTest"):
        setattr(module.TestResult, name, stopping(getattr(module.TestResult, name)))


def patch_pytest_runner(module: Any) -> None:
    is_failure = module.check_interactive_exception

    def check(call: Any, report: Any) -> Any:
        failed = is_failure(call, report)
        if failed and report.failed:
            stop_at((call.excinfo.type, call.excinfo.value, call.excinfo.tb))
        return failed

    module.check_interactive_exception = check


def patch_pytest_options(module: Any) -> None:
    """Turns pytest-cov off, since its tracer would displace the debugger's."""
    parse = module.Parser.parse_known_args

    def parse_without_coverage(*args: Any, **kwargs: Any) -> Any:
        options = parse(*args, **kwargs)
        if getattr(options, "cov_source", None):
            options.no_cov = True
        return options

    module.Parser.parse_known_args = parse_without_coverage


PATCHES: dict[str, Callable[[Any], None]] = {
    "unittest.result": patch_unittest,
    "_pytest.runner": patch_pytest_runner,
    "_pytest.config.argparsing": patch_pytest_options,
}


def apply(patch: Callable[[Any], None], module: Any) -> None:
    try:
        patch(module)
    except AttributeError as error:
        print(f"codeintel: failing tests may not stop with this version of the runner: {error}", file=sys.stderr)


class PatchOnImport:
    """Patches a runner when the program imports it, so other programs pay nothing."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        patch = PATCHES.pop(name, None)
        if patch is None:
            return None
        spec: Any = importlib.util.find_spec(name)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            execute = spec.loader.exec_module

            def execute_and_patch(module: Any) -> None:
                execute(module)
                if module.__name__ == name:
                    apply(patch, module)

            spec.loader.exec_module = execute_and_patch
        return spec


def list_causes_innermost_first() -> None:
    """pydevd lists the frames of a chained exception the other way round from any stack."""
    outermost_first = frame_utils.create_frames_list_from_exception_cause

    def innermost_first(*args: Any, **kwargs: Any) -> Any:
        found = outermost_first(*args, **kwargs)
        if found is not None:
            found._frames.reverse()
        return found

    frame_utils.create_frames_list_from_exception_cause = innermost_first


def install() -> None:
    list_causes_innermost_first()
    for name in [name for name in PATCHES if name in sys.modules]:
        apply(PATCHES.pop(name), sys.modules[name])
    sys.meta_path.insert(0, PatchOnImport())

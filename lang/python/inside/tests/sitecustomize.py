"""Starts what watches a run of tests, in the runner and in each interpreter that a test starts."""

import importlib.machinery
import importlib.util
import os
import sys


def run_next() -> None:
    """Runs the sitecustomize that this one hides."""
    here = os.path.dirname(os.path.abspath(__file__))
    later = sys.path[sys.path.index(here) + 1 :] if here in sys.path else []
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", later)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if os.environ.get("CODEINTEL_TESTS"):
    import codeintel_tracing

    codeintel_tracing.start()
    if os.environ.pop("CODEINTEL_UNITTEST", ""):
        import codeintel_unittest

        codeintel_unittest.install()
run_next()

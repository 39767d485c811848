"""Starts debugpy in the program's process, with the standard library ahead of the user's PYTHONPATH.

A module of the project that has a standard name would otherwise be loaded in place of
one that the debugger needs. codeintel_imports puts the order back for the program.
"""

import os
import sys

if __name__ == "__main__":
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    os.environ["CODEINTEL_SEARCH_PATH"] = os.pathsep.join(sys.path)
    users = [os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    sys.path.sort(key=lambda entry: entry in users)

    sys.path.insert(0, sys.argv.pop(1))
    import debugpy  # noqa: F401

    del sys.path[0]
    from debugpy.server import cli

    # It would import a module's packages before the debugger is ready for them.
    cli.find_spec = lambda name: None
    cli.main()

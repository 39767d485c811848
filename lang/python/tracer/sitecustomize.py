"""Starts the tracer, and leaves the path and the loaded modules as the program would have found them.

Any Python that the command starts reads this file, however old.
"""

import os
import sys

here = os.path.dirname(os.path.abspath(__file__))
path = [entry for entry in sys.path if entry != here]
if sys.version_info >= (3, 8):
    loaded = set(sys.modules) | set(sys.builtin_module_names)
    users = [os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    sys.path[:] = [here] + [entry for entry in path if entry not in users]
    from codeintel_tracer import recorder

    for name in set(sys.modules) - loaded:
        del sys.modules[name]
    recorder.start(os.path.join(here, "settings"))
sys.path[:] = path

# The one that this file hides.
itself = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", itself)

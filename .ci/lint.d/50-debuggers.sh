# shellcheck shell=bash
# The code that runs inside debugged and traced programs. The linters are those of the plugin's set-up.
"$PLUGIN_PYTHON" -m ruff check --no-cache --config dap/python/pyproject.toml dap/python
"$PLUGIN_PYTHON" -m ruff format --no-cache --config dap/python/pyproject.toml --check dap/python
(cd dap/python && "$PLUGIN_PYTHON" -m mypy)
"$PLUGIN_PYTHON" -m ruff check --no-cache --config dap/python/pyproject.toml lang/python/tracer
"$PLUGIN_PYTHON" -m ruff format --no-cache --config dap/python/pyproject.toml --check lang/python/tracer
"$BIOME" ci --error-on-warnings dap/node lang/typescript/tracer

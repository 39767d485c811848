# shellcheck shell=bash
# The code that runs inside debugged programs. The linters are those of the plugin's set-up.
"$PLUGIN_PYTHON" -m ruff check --config dap/python/pyproject.toml dap/python
"$PLUGIN_PYTHON" -m ruff format --config dap/python/pyproject.toml --check dap/python
(cd dap/python && "$PLUGIN_PYTHON" -m mypy)
"$BIOME" lint --error-on-warnings --config-path dap/node/biome.json dap/node/boot.cjs

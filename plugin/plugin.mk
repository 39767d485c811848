# The Agent Zero plugin. The root Makefile includes this file.

PLUGIN_VENV := .cache/plugin-venv
PLUGIN_PYTHON ?= $(PLUGIN_VENV)/bin/python
BIOME ?= biome

.PHONY: test-plugin lint-plugin prompts

test: test-plugin

# Unless PLUGIN_PYTHON names another, the tests get an environment of their own.
$(PLUGIN_VENV)/ready: plugin/requirements-dev.txt
	python3 -m venv $(PLUGIN_VENV)
	$(PLUGIN_VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

test-plugin lint-plugin: $(if $(filter $(PLUGIN_VENV)/%,$(PLUGIN_PYTHON)),$(PLUGIN_VENV)/ready)

test-plugin: ## Test the shim and the panel; with AGENT_ZERO_ROOT, in the real host too
	$(PLUGIN_PYTHON) -m pytest -c plugin/pyproject.toml plugin/tests $(PYTEST_ARGS)

# Every hook file has the same name, which mypy cannot take; they hold no logic.
lint-plugin: ## Lint and type-check the plugin's Python and JavaScript
	$(PLUGIN_PYTHON) -m ruff check --config plugin/pyproject.toml hooks.py plugin
	$(PLUGIN_PYTHON) -m ruff format --config plugin/pyproject.toml --check hooks.py plugin
	$(PLUGIN_PYTHON) -m mypy --config-file plugin/pyproject.toml hooks.py plugin/shim plugin/api plugin/tools plugin/release
	$(BIOME) ci --error-on-warnings webui plugin

prompts: reference ## Copy the tools' schemas into the plugin's prompts
	go run ./cmd/codeintel schema | python3 plugin/release/prompts.py
